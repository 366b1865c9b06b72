/* The manual's fragments check no error, so the code around each checks what came of it. */
#ifndef CAPI_TESTS_DOCS_SUPPORT_H
#define CAPI_TESTS_DOCS_SUPPORT_H

#include <capi/capi.h>
#include <stdbool.h>

void expect(bool holds, const char* text, const char* file, int line);
#define EXPECT(condition) expect((condition), #condition, __FILE__, __LINE__)
#define OK(call) EXPECT((call) == NULL)

/* 2x2 floats. */
capi_m_tensor filled(double value, bool requires_grad);
double total(capi_m_tensor tensor);
capi_m_tensor grad_of(capi_m_tensor tensor);

void run_basics(void);
void run_training(void);
void run_files(const char* samples);
void run_devices(void);
void run_tools(void);

#endif
