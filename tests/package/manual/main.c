/* Usage: manual_fragments [FOLDER OF SAMPLE FILES] */
#include "package/manual/support.h"
#include "support/check.h"

void expect(bool holds, const char* text, const char* file, int line) { check_that(holds, text, file, line); }

capi_m_tensor filled(double value, bool requires_grad) {
  const capi_scalar scalar = {.kind = CAPI_SCALAR_DOUBLE, .real = value};
  const capi_options options = {.requires_grad = requires_grad};
  capi_m_tensor made = NULL;
  OK(capi_m_full_lso((const int64_t[]){2, 2}, 2, &scalar, &options, &made));
  return made;
}

double total(capi_m_tensor tensor) {
  capi_m_tensor sum = NULL;
  capi_scalar item = {0};
  OK(capi_m_sum_t(tensor, &sum));
  OK(capi_m_tensor_item(sum, &item));
  capi_m_release(sum);
  return item.real;
}

capi_m_tensor grad_of(capi_m_tensor tensor) {
  capi_m_tensor grad = NULL;
  OK(capi_m_tensor_grad(tensor, &grad));
  return grad;
}

int main(int argc, char** argv) {
  int64_t scope = 0;
  OK(capi_m_scope_enter(&scope));
  run_basics();
  run_training();
  run_devices();
  run_tools();
  if (argc > 1) run_files(argv[1]);
  OK(capi_m_scope_leave(scope));
  return checks_finish();
}
