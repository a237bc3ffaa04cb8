#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "backends/fpga/bitstream.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/setup/boards.hpp"
#include "cli/setup/inventory.hpp"
#include "cli/supervision/interruption.hpp"
#include "core/error.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "report/render/columns.hpp"

namespace gpubench {
namespace {

struct BitstreamOptions {
  std::string board;
  std::string folder;
  bool emulate = false;
};

constexpr double emulator_timeout_seconds = 600;

void write_synthesis_file(const std::filesystem::path& path, const std::string& text) {
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  std::ofstream file{path, std::ios::binary};
  if (error || !(file << text).flush()) {
    throw UsageError{fmt::format("cannot write {}: {}.", path.string(),
                                 error ? error.message() : last_system_error())};
  }
}

std::filesystem::path design_source_in(const std::filesystem::path& folder,
                                       const fpga::Design& design) {
  return folder / (name_of(design.group) + ".cl");
}

void write_board_sources(const fpga::Board& board, const std::filesystem::path& folder) {
  std::vector<std::pair<std::filesystem::path, std::string>> files{
      {folder / "build.sh", fpga::build_script(board)}};
  for (const fpga::Design& design : board.designs) {
    files.emplace_back(design_source_in(folder, design),
                       fmt::format("// {}\n\n{}", fpga::written_by, design.source()));
  }
  for (const auto& [path, text] : files) {
    const std::string present = read_system_file(path);
    if (present.empty() || contains(present, fpga::written_by)) continue;
    throw UsageError{path.string() + " is not gpubench's own, and stays. Name another folder."};
  }
  for (const auto& [path, text] : files) write_synthesis_file(path, text);
  using std::filesystem::perms;
  std::error_code no_modes;  // `sh build.sh` still works.
  std::filesystem::permissions(files.front().first,
                               perms::owner_exec | perms::group_exec | perms::others_exec,
                               std::filesystem::perm_options::add, no_modes);
}

FoundDevice find_fpga_emulator() {
  const Inventory inventory = take_inventory(least_start_seconds);
  for (const FoundDevice& device : inventory.devices) {
    if (device.info.kind == DeviceKind::fpga && !device.info.has(Feature::no_compiler)) {
      return device;
    }
  }
  std::vector<std::string> lines{
      "the sources are written, but --emulate needs an FPGA driver that has a compiler.",
      "Name Intel's emulator, libintelocl_emu.so, in OCL_ICD_VENDORS."};
  lines.insert(lines.end(), inventory.faults.begin(), inventory.faults.end());
  throw NoDeviceError{join(lines, "\n")};
}

/// Into a folder of their own, so that they never replace a board's.
Exit compile_for_emulator(const fpga::Board& board, const std::filesystem::path& folder) {
  catch_interruptions();
  const FoundDevice device = find_fpga_emulator();
  for (const fpga::Design& design : board.designs) {
    const std::filesystem::path binary = folder / "emulated" / (name_of(design.group) + ".aocx");
    write_synthesis_file(binary.string() + ".sha256", "");
    Worker worker{device.route, CompileRequest{{device.info.id, device.index},
                                               design_source_in(folder, design).string(),
                                               binary.string()}};
    const Worker::Event event = worker.next(emulator_timeout_seconds);
    if (interruption()) throw Interrupted{};
    if (event.record || event.failure != Status::ok) {
      print_error(fmt::format("{} did not build {}: {}", device.info.id, binary.string(),
                              event.record ? event.record->message : event.reason));
      return Exit::failed;
    }
    write_synthesis_file(binary.string() + ".sha256",
                         fmt::format("{}  {}\n", fpga::inspect_bitstream(binary.string()).sha256,
                                     binary.filename().string()));
    print_result("Built " + binary.string() + "\n");
  }
  print_result(fmt::format("\nTo measure:  gpubench run all --device {} --bitstream {}\n",
                           device.info.id, (folder / "emulated").string()));
  return Exit::fine;
}

std::string synthesis_summary(const fpga::Board& board, const std::filesystem::path& folder) {
  std::vector<Row> rows{{"group", "parameters", "source", "bitstream"}};
  for (const fpga::Design& design : board.designs) {
    rows.push_back({name_of(design.group), to_string(design.parameters),
                    design_source_in(folder, design).string(),
                    (folder / fpga::bitstream_name(board, design)).string()});
  }
  return fmt::format(
      "{0}\n{1} has the {2} commands. Each group can take hours, so try the smallest first:\n"
      "  sh {1} probes\n"
      "  gpubench run transfer launch --device fpga --bitstream {3}\n"
      "With no group named, it builds all that are still missing.\n",
      align_columns(rows, "llll"), (folder / "build.sh").string(), name_of(board.tool),
      folder.string());
}

Exit prepare_bitstreams(const BitstreamOptions& options) {
  if (options.board.empty()) {
    throw UsageError{
        fmt::format("name a board: {}, or your own FILE.toml.", join(built_in_boards(), ", "))};
  }
  const fpga::Board board = load_board(options.board);
  if (options.folder.empty()) throw UsageError{"name a folder for the sources with -o."};
  write_board_sources(board, options.folder);
  if (options.emulate) return compile_for_emulator(board, options.folder);
  print_result(synthesis_summary(board, options.folder));
  return Exit::fine;
}

}  // namespace

Command bitstream_command() {
  const auto it = std::make_shared<BitstreamOptions>();
  Option board =
      text_option("board", "BOARD", it->board, join(built_in_boards(), ", ") + " or FILE.toml");
  board.choices = built_in_boards();
  return {
      .name = "bitstream",
      .summary = "Write an FPGA board's kernels, and the commands that synthesise them",
      .example = "bitstream u250 -o u250",
      .options = {board, text_option("-o,--output", "FOLDER", it->folder, "Where to write them"),
                  flag_option("--emulate", it->emulate,
                              "Also compile them with the FPGA emulator, into FOLDER/emulated")},
      .run = [it] { return prepare_bitstreams(*it); }};
}

}  // namespace gpubench
