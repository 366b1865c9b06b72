import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import torchcapi.Handle;
import torchcapi.Torch;

/** Trains a network with one hidden layer to fit y = sin(3 x0) x1. Usage: Train BUILD_FOLDER */
public final class Train {
  private static final int SAMPLES = 256;
  private static final int BATCH = 64;
  private static final int HIDDEN = 32;
  private static final int STEPS = 100;
  private final Torch torch;

  private Train(Torch torch) {
    this.torch = torch;
  }

  public static void main(String[] args) throws IOException {
    new Train(new Torch(Path.of(args.length > 0 ? args[0] : "build"))).run();
  }

  private void run() {
    torch.call("manual_seed", 0);
    Handle data = random(List.of(SAMPLES, 2), 1, false);
    List<Handle> params = List.of(random(List.of(HIDDEN, 2), 2, true), random(List.of(HIDDEN), 1, true),
                                  random(List.of(1, HIDDEN), 0.2, true), random(List.of(1), 0.2, true));
    Handle optimizer = torch.handle("optimizer_new_adamw", params, 0.05, 0.9, 0.999, 1e-8, 0.01, false);

    for (int step = 0; step < STEPS; step++) {
      try (var _ = torch.scope()) {
        int first = step * BATCH % SAMPLES;
        var rows = new Torch.Slice(first, first + BATCH, 1);
        Handle loss = lossOn(params, torch.handle("tensor_getitem", data, List.of(rows), List.of()));
        print("step " + step, loss);
        torch.call("optimizer_zero_grad", optimizer, true);
        torch.call("tensor_backward", loss, null, null, false);
        torch.call("grad_clip_norm", params, 1, 2, true);
        torch.call("optimizer_set_lr", optimizer, null, 0.05 * (1 - (double) step / STEPS));
        torch.call("optimizer_step", optimizer);
      }
    }
    try (var _ = torch.mode("no_grad")) {
      print("all data", lossOn(params, data));
    }
  }

  private Handle random(List<Integer> sizes, double spread, boolean requiresGrad) {
    Handle tensor = torch.handle("tensor_uniform__dd", torch.handle("empty_l", sizes), -spread, spread);
    torch.call("tensor_set_requires_grad", tensor, requiresGrad);
    return tensor;
  }

  private Handle lossOn(List<Handle> params, Handle x) {
    List<Handle> columns = torch.handles("chunk_tll", x, 2, 1);
    Handle wave = torch.handle("sin_t", torch.handle("mul_ts", columns.get(0), 3));
    Handle hidden = torch.handle("tanh_t", torch.handle("linear_ttt", x, params.get(0), params.get(1)));
    Handle predicted = torch.handle("linear_ttt", hidden, params.get(2), params.get(3));
    return torch.handle("mse_loss_tt", predicted, torch.handle("mul_tt", wave, columns.get(1)));
  }

  private void print(String label, Handle loss) {
    System.out.printf(Locale.ROOT, "%s: loss %.7f%n", label, torch.call("tensor_item", loss));
  }
}
