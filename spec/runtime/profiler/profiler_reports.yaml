# These need a profiler that has ended.

- declare: profiler_save_trace(profiler self, string path) -> ()
  doc: >-
    Writes the recording as a Chrome trace in JSON, which Perfetto opens. An existing file is replaced only once the new
    one is complete.

- declare: >-
    profiler_summary(profiler self, bool group_by_shapes)
    -> (string_list names, string_list shapes, string_list columns, int_list values)
  defaults: group_by_shapes=false
  doc: >-
    Returns the totals of each operator and range, like key_averages, with the largest self_cpu_ns first. Each row has a
    name, and with group_by_shapes the shapes of its inputs. values holds the rows one after another, with a number for each
    column: calls, self_cpu_ns, cpu_ns, self_device_ns, device_ns, self_cpu_bytes, cpu_bytes, self_device_bytes and
    device_bytes. A "self" column leaves out the operators that a row called, and bytes are those allocated less those
    freed. Later releases may add columns.

- declare: profiler_table(profiler self, bool group_by_shapes, string? sort_by, int? row_limit) -> (string text)
  defaults: group_by_shapes=false, sort_by="self_cpu_ns"
  doc: >-
    Returns profiler_summary as a table for people to read. sort_by names a column, by default self_cpu_ns. By default
    all rows are shown.
