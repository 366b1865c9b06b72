import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import torchcapi.Handle;
import torchcapi.Torch;
import torchcapi.TorchException;

/** Runs a model from torch.export on sample inputs, and prints its outputs. Usage: RunProgram BUILD_FOLDER MODEL.pt2 */
public final class RunProgram {
  private RunProgram() {}

  public static void main(String[] args) throws IOException {
    if (args.length != 2) {
      System.err.println("usage: RunProgram BUILD_FOLDER MODEL.pt2");
      System.exit(2);
    }
    try {
      run(new Torch(Path.of(args[0])), Path.of(args[1]));
    } catch (TorchException failure) {
      System.err.println(failure.kind() + ": " + failure.getMessage());
      System.exit(1);
    }
  }

  private static void run(Torch torch, Path file) {
    try (var _ = torch.scope(); var _ = torch.mode("no_grad")) {
      Handle program = torch.handle("program_load", file, null, null);
      torch.call("manual_seed", 0);
      List<Handle> inputs = new ArrayList<>();
      for (var _ : (List<?>) torch.call("program_input_names", program)) {
        inputs.add(sample(torch, program, inputs.size()));
      }
      List<?> names = (List<?>) torch.call("program_output_names", program);
      List<Handle> outputs = torch.handles("program_run", program, inputs);
      for (int i = 0; i < outputs.size(); i++) {
        Handle output = outputs.get(i);
        System.out.println(names.get(i) + " " + torch.call("tensor_sizes", output) + ": "
                           + Arrays.toString(elements(torch, output)));
      }
    }
  }

  /** An input of the smallest sizes allowed: random if it holds floating-point numbers, and otherwise zero. */
  private static Handle sample(Torch torch, Handle program, int index) {
    List<?> description = (List<?>) torch.call("program_describe_input", program, index);
    String dtype = (String) description.get(0);
    Object minSizes = description.get(2);
    return torch.handle(dtype.matches("b?float(16|32|64)") ? "rand_lo" : "zeros_lo", minSizes, Map.of("dtype", dtype));
  }

  private static double[] elements(Torch torch, Handle tensor) {
    double[] elements = new double[Math.toIntExact((long) torch.call("tensor_numel", tensor))];
    torch.call("tensor_copy_to", torch.handle("tensor_to_sbb", tensor, "float64", false, false),
               MemorySegment.ofArray(elements));
    return elements;
  }
}
