#include "cli/setup/bitstreams.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gpubench {
namespace {

std::vector<std::string> bitstream_files_at(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_directory(path, error)) return {path};
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator{path, error}) {
    const std::filesystem::path extension = entry.path().extension();
    if (extension == ".aocx" || extension == ".xclbin") files.push_back(entry.path().string());
  }
  if (error) throw UsageError{fmt::format("cannot read {}: {}.", path, error.message())};
  if (files.empty()) {
    throw UsageError{fmt::format(
        "{} holds no .aocx or .xclbin file. The build.sh of `gpubench bitstream` makes them.",
        path)};
  }
  std::ranges::sort(files);
  return files;
}

std::string intended_board(const fpga::Bitstream& bitstream) {
  if (bitstream.container == fpga::Container::aocx) return "an Intel FPGA";
  return "an AMD " + (bitstream.card.empty() ? "FPGA" : bitstream.card);
}

}  // namespace

GivenBitstreams::GivenBitstreams(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    for (const std::string& file : bitstream_files_at(path)) add(file);
  }
}

void GivenBitstreams::add(const std::string& file) {
  fpga::Bitstream added = fpga::inspect_bitstream(file);
  for (const fpga::Bitstream& earlier : bitstreams_) {
    if (earlier.sha256 == added.sha256) return;
    if (earlier.design.group == added.design.group && earlier.container == added.container &&
        earlier.card == added.card) {
      throw UsageError{fmt::format("{} and {} both hold the {} kernels. Give only one of them.",
                                   earlier.path, file, name_of(added.design.group))};
    }
  }
  bitstreams_.push_back(std::move(added));
}

std::vector<std::string> GivenBitstreams::added_to(std::vector<std::string> variables) const {
  if (!bitstreams_.empty()) variables.push_back(fpga::bitstream_variable(bitstreams_));
  return variables;
}

void GivenBitstreams::require_takers(std::span<const DeviceInfo> devices) const {
  for (const fpga::Bitstream& bitstream : bitstreams_) {
    if (std::ranges::any_of(devices, [&](const DeviceInfo& it) { return bitstream.suits(it); })) {
      continue;
    }
    std::vector<std::string> lines{
        fmt::format("cannot use the bitstream {}: it is for {}, and none is selected.",
                    bitstream.path, intended_board(bitstream))};
    for (const DeviceInfo& device : devices) {
      lines.push_back(
          fmt::format("Selected: {} ({}, {})", device.id, kind_text(device), device.name));
    }
    lines.emplace_back("`gpubench devices` lists the devices, and --device picks one.");
    throw UsageError{join(lines, "\n")};
  }
}

}  // namespace gpubench
