/* Names what an image shows, with the model that examples/export/export_classifier.py writes. */
#include <capi/capi.h>
#include <stb/stb_image.h>
#include <stdio.h>
#include <stdlib.h>

enum { SHOWN = 3, LONGEST_LABEL = 1000 };

static void fail(const char* subject, const char* cause) {
  fprintf(stderr, "%s: %s\n", subject, cause);
  exit(EXIT_FAILURE);
}

static void check(capi_error* error) {
  if (error != NULL) fail("error", capi_error_message(error));
}

static capi_m_tensor read_image(const char* path) {
  int rows = 0, columns = 0;
  unsigned char* pixels = stbi_load(path, &columns, &rows, NULL, 3);
  if (pixels == NULL) fail(path, stbi_failure_reason());
  const capi_options bytes = {.dtype = CAPI_DTYPE_UINT8};
  capi_m_tensor image;
  check(capi_m_tensor_from_data(pixels, (int64_t)rows * columns * 3, (int64_t[]){rows, columns, 3}, 3, &bytes,
                                &image));
  stbi_image_free(pixels);
  return image;
}

/* The file has a line for each class. */
static void print_class(const char* path, int64_t number, float probability) {
  char line[LONGEST_LABEL] = "";
  FILE* labels = fopen(path, "r");
  if (labels == NULL) fail(path, "cannot be read");
  for (int64_t i = 0; i <= number; ++i) {
    if (fscanf(labels, " %999[^\r\n]", line) != 1) fail(path, "has fewer lines than the model has classes");
  }
  fclose(labels);
  printf("%5.1f%%  %s\n", 100 * probability, line);
}

int main(int argc, char** argv) {
  if (argc != 4) fail("usage", "classify_c MODEL LABELS IMAGE");
  int64_t scope, no_grad;
  check(capi_m_scope_enter(&scope));
  check(capi_mode_enter_no_grad(&no_grad));

  capi_m_program model;
  capi_m_tensor image = read_image(argv[3]), *outputs, best, classes;
  int64_t count;
  check(capi_m_program_load(argv[1], NULL, NULL, &model));
  check(capi_m_program_run(model, &image, 1, &outputs, &count));
  if (count != 1) fail(argv[1], "must have one output");
  check(capi_m_topk_tl(outputs[0], SHOWN, &best, &classes));
  capi_free((void*)outputs);

  float probabilities[SHOWN];
  int64_t numbers[SHOWN];
  check(capi_m_tensor_copy_to(best, probabilities, sizeof probabilities));
  check(capi_m_tensor_copy_to(classes, numbers, sizeof numbers));
  for (int i = 0; i < SHOWN; ++i) print_class(argv[2], numbers[i], probabilities[i]);
  check(capi_mode_leave(no_grad));
  check(capi_m_scope_leave(scope));
  return EXIT_SUCCESS;
}
