/* The hosting guide's figure: a program that is linked to the library can call it on a thread with a 320 KB stack.
 */
#include <capi/capi.h>
#include <pthread.h>

static void* add(void* unused) {
  (void)unused;
  const int64_t size = 4;
  capi_m_tensor ones = NULL;
  capi_error* error = capi_m_ones_l(&size, 1, &ones);
  if (!error) error = capi_m_add_tt(ones, ones, NULL);
  capi_m_release(ones);
  return error;
}

int main(void) {
  pthread_attr_t settings;
  pthread_t thread;
  void* error = NULL;
  return pthread_attr_init(&settings) || pthread_attr_setstacksize(&settings, (size_t)320 << 10U) ||
         pthread_create(&thread, &settings, add, NULL) || pthread_join(thread, &error) || error != NULL;
}
