#define _POSIX_C_SOURCE 200809L
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "package/manual/support.h"

static void weights(void) {
  char folder[] = "manual-XXXXXX";
  EXPECT(mkdtemp(folder) != NULL && chdir(folder) == 0);
  OK(capi_m_weights_save("model.safetensors", (const char*[]){"twos"}, 1, (capi_m_tensor[]){filled(2, false)}, 1,
                         NULL, 0, NULL, 0));
#include "weights_1.inc"
  EXPECT(count == 1 && strcmp(names[0], "twos") == 0 && total(tensors[0]) == 8);
  capi_free((void*)names);
  capi_free((void*)tensors);
  EXPECT(unlink("model.safetensors") == 0 && chdir("..") == 0 && rmdir(folder) == 0);
}

/* It takes images of 2x2, and has three classes. */
static void script_module(void) {
  capi_m_script_module model = NULL;
  capi_m_tensor x = NULL, y = NULL;
  OK(capi_m_script_module_load("model.pt", NULL, &model));
  OK(capi_m_rand_l((const int64_t[]){5, 1, 2, 2}, 4, &x));
#include "models_1.inc"
  int64_t numel = 0;
  OK(capi_m_tensor_numel(y, &numel));
  EXPECT(numel == 15);
}

static void program(void) {
  capi_m_tensor x = NULL;
  OK(capi_m_rand_l((const int64_t[]){5, 1, 2, 2}, 4, &x));
#include "programs_1.inc"
  int64_t numel = 0;
  OK(capi_m_tensor_numel(y, &numel));
  EXPECT(numel == 15);
#include "programs_2.inc"
  EXPECT(unlink("tuned.pt2") == 0);
#include "optimizing_1.inc"
#include "optimizing_2.inc"
  const capi_m_program made[] = {fast, captured};
  const int64_t numels[] = {15, 20};
  for (int i = 0; i < 2; ++i) {
    OK(capi_m_program_run(made[i], &x, 1, &outputs, &count));
    OK(capi_m_tensor_numel(outputs[0], &numel));
    EXPECT(numel == numels[i]);
    capi_free((void*)outputs);
  }
}

void run_files(const char* samples) {
  EXPECT(chdir(samples) == 0);
  weights();
  script_module();
  program();
}
