#include "report/read/logs.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "report/read/lines.hpp"
#include "report/read/tools/cases.hpp"
#include "report/read/tools/readers.hpp"

namespace gpubench::imports {
namespace {

using Phrases = std::vector<std::string_view>;

/// Any one phrase identifies a tool, since logs are often pasted without their first lines.
struct LogFormat {
  Phrases line_starts;  ///< The tool prints nothing but blanks in front of these.
  Phrases elsewhere;
  void (*read)(std::string_view, Collector&);
};

const std::vector<LogFormat>& log_formats() {
  static const std::vector<LogFormat> formats{
      {{"nvbandwidth Version", "memcpy CE ", "memcpy SM ", "memcpy local ", "\"nvbandwidth\""},
       {"GPU(column)", "CPU(column)", "_memcpy_"},
       read_nvbandwidth_log},
      {{"[CUDA Bandwidth Test]", "Transfer Size (Bytes)", "bandwidthTest-"},
       {},
       read_bandwidth_test_log},
      {{"[P2P (Peer-to-Peer)", "Unidirectional P2P=", "Bidirectional P2P=", "P2P=Disabled Latency",
        "P2P=Enabled Latency"},
       {},
       read_p2p_test_log},
      {{"CUDA Device Query", "Memory Bus Width:"}, {}, read_device_query_log},
      {{"CUDA-Z Report", "Host Pinned to Device:", "GPU Core Performance"}, {}, read_cuda_z_log},
      {{"Global memory bandwidth", "Single-precision compute", "Transfer bandwidth",
        "Kernel launch latency", "Compute units"},
       {"(GBPS)", "-precision compute", "Integer compute", "GEMM peak"},
       read_clpeak_log},
      {{"# nThread ", "# Using devices", "# Collective test starting", "# Avg bus bandwidth",
        "#       size  ", "# size count"},
       {"busbw", " float     sum ", " float    none ", "Test NCCL failure", "Test CUDA failure",
        "Test HIP failure"},
       read_nccl_tests_log},
      {{"RocmBandwidthTest Version", "Unidirectional copy ", "Bidirectional copy ",
        "Bdirectional copy ", "Data Path Validation", "Data Size      Avg"},
       {"Src Device Id:"},
       read_rocm_bandwidth_log},
      {{"Running kernels ", "Running triad ", "Function    M", "function,num_times,"},
       {"Min (sec)"},
       read_babel_stream_log},
      // Not the table's own heading, which STREAM for CPUs has too.
      {{"STREAM FPGA", "PCI Write", "PCI write", "PCI_write", "PCI read", "PCI_read"},
       {"in the HPCC benchmark", "mean       GFLOPS", "best mean GFLOPS"},
       read_hpcc_fpga_log}};
  return formats;
}

const LogFormat* format_of_line(std::string_view line) {
  const auto is_there = [&](std::string_view phrase) { return contains(line, phrase); };
  const auto found = std::ranges::find_if(log_formats(), [&](const LogFormat& it) {
    return std::ranges::any_of(it.line_starts, is_there) ||
           std::ranges::any_of(it.elsewhere, is_there);
  });
  return found == log_formats().end() ? nullptr : &*found;
}

/// For a crash that the tool's reader could put down to no case.
void keep_crash_line(std::string_view output, Collector& collector) {
  Lines lines{output};
  while (const auto line = lines.next()) {
    if (!reports_crash(*line)) continue;
    collector.add_gap({.id = "error_in_log",
                       .seen = "the log says \"" + printable(trim(*line).substr(0, 200)) + "\""});
    return;
  }
}

}  // namespace

std::vector<ProcessOutput> outputs_in(std::string_view log) {
  Phrases line_starts;
  for (const LogFormat& format : log_formats()) {
    line_starts.insert(line_starts.end(), format.line_starts.begin(), format.line_starts.end());
  }
  return undo_pasting(log, line_starts);
}

bool read_log(const ProcessOutput& output, Collector& collector) {
  // The lines between two tools' known lines may be the rows of one or the devices of the other,
  // so both readers get them. A prompt is a sure boundary.
  const LogFormat* format = nullptr;
  const char* start = output.text.data();
  const char* last_known = start;
  std::string_view command;
  bool is_known = false;
  const auto read_until = [&](const char* end) {
    if (format == nullptr) return;
    collector.start_command(output.label, std::string{command});
    const std::size_t failures = collector.failures();
    format->read({start, end}, collector);
    if (collector.failures() == failures) keep_crash_line({start, end}, collector);
    is_known = true;
  };

  Lines lines{output.text};
  while (const auto line = lines.next()) {
    if (const std::string_view next = command_in(*line); !next.empty()) {
      read_until(line->data());
      format = nullptr;
      start = line->data();
      command = next;
      if (command.starts_with("export ") || command.starts_with("unset ")) {
        collector.add_shell_setting(std::string{command});
      }
    } else if (const LogFormat* tool = format_of_line(*line)) {
      if (format != nullptr && tool != format) {
        read_until(line->data());
        start = last_known;
      }
      format = tool;
      last_known = line->data() + line->size();
    }
  }
  read_until(output.text.data() + output.text.size());
  return is_known;
}

}  // namespace gpubench::imports
