/* What the other headers build on: linkage, the pasting of names, and error handlers. */
#ifndef TH_GENERAL_INC
#define TH_GENERAL_INC

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define TH_API extern "C"
#else
#define TH_API extern
#endif

/* Each joins its arguments into one name, after expanding them. */
#define TH_CONCAT_3(a, b, c) TH_PASTE(a, b, c, )
#define TH_CONCAT_4(a, b, c, d) TH_PASTE(a, b, c, d)
#define TH_PASTE(a, b, c, d) a##b##c##d

/* A handler may return, or leave by longjmp. The message lasts until it does. */
typedef void (*THErrorHandlerFunction)(const char* msg, void* data);
/* argNumber counts from 1, and leaves out the state. */
typedef void (*THArgErrorHandlerFunction)(int argNumber, const char* msg, void* data);

/* Sets this thread's handler of failures. NULL goes back to the default. */
TH_API void THSetErrorHandler(THErrorHandlerFunction new_handler, void* data);
/* Sets the handler for threads that have none of their own. */
TH_API void THSetDefaultErrorHandler(THErrorHandlerFunction new_handler, void* data);
/* The same, for failures that are one argument's fault. With neither set, those go to the handlers above. */
TH_API void THSetArgErrorHandler(THArgErrorHandlerFunction new_handler, void* data);
TH_API void THSetDefaultArgErrorHandler(THArgErrorHandlerFunction new_handler, void* data);

#endif
