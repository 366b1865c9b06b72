package torchcapi;

/** A failure in the library. */
public final class TorchException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private final String kind;

  TorchException(String kind, String message) {
    super(message);
    this.kind = kind;
  }

  /** A member of the manifest's error_kind, such as "out_of_memory". */
  public String kind() {
    return kind;
  }
}
