#include "backends/fpga/bitstream.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "core/error.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "os/files.hpp"

namespace gpubench::fpga {
namespace {

constexpr const char* handover_variable = "GPUBENCH_BITSTREAMS";
constexpr std::uintmax_t most_file_bytes = std::uintmax_t{1} << 31;
constexpr const char* cut_off = "it is damaged or cut off: it ends before its header says it does";

// Of `struct axlf` in XRT's xclbin.h.
constexpr std::size_t xclbin_length_at = 304;
constexpr std::size_t xclbin_platform_at = 352;

std::string read_whole(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw UsageError{error.message()};
  if (size == 0) throw UsageError{"it is empty"};
  if (size > most_file_bytes) throw UsageError{"it is larger than any bitstream"};
  std::string bytes(size, '\0');
  std::ifstream file{path, std::ios::binary};
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) {
    throw UsageError{last_system_error()};
  }
  return bytes;
}

void require_within(std::string_view bytes, std::uint64_t offset, std::uint64_t length) {
  if (offset > bytes.size() || length > bytes.size() - offset) throw UsageError{cut_off};
}

template <typename Field>
Field field_at(std::string_view bytes, std::uint64_t offset) {
  require_within(bytes, offset, sizeof(Field));
  Field field{};
  std::memcpy(&field, &bytes[offset], sizeof field);
  return field;
}

/// The two classes of ELF differ in the width of an address, of which each header has a few.
template <typename Address>
void require_whole_elf(std::string_view bytes) {
  constexpr std::size_t width = sizeof(Address);
  constexpr std::uint32_t sht_nobits = 8;
  const std::uint64_t e_shoff{field_at<Address>(bytes, 24 + 2 * width)};
  const std::size_t e_shentsize = field_at<std::uint16_t>(bytes, 34 + 3 * width);
  const std::size_t e_shnum = field_at<std::uint16_t>(bytes, 36 + 3 * width);
  for (std::size_t i = 0; i < e_shnum; ++i) {
    const std::uint64_t section = e_shoff + i * e_shentsize;
    if (field_at<std::uint32_t>(bytes, section + 4) == sht_nobits) continue;
    require_within(bytes, field_at<Address>(bytes, section + 8 + 2 * width),
                   field_at<Address>(bytes, section + 8 + 3 * width));
  }
}

Container whole_container(std::string_view bytes) {
  if (bytes.starts_with("xclbin2")) {
    require_within(bytes, 0, field_at<std::uint64_t>(bytes, xclbin_length_at));
    return Container::xclbin;
  }
  if (!bytes.starts_with("\177ELF")) throw UsageError{"it is neither an .aocx nor an .xclbin file"};
  if (field_at<char>(bytes, 4) == 1) {  // EI_CLASS is ELFCLASS32.
    require_whole_elf<std::uint32_t>(bytes);
  } else {
    require_whole_elf<std::uint64_t>(bytes);
  }
  return Container::aocx;
}

/// AMD's platforms and shells have different names, but both start with "xilinx_" and the card.
std::string card_named_in(const std::string& name) {
  const std::vector<std::string> words = split(printable(name), '_');
  return words.size() > 2 && words[0] == "xilinx" ? words[1] : "";
}

/// No header shows a flipped bit, but the sum that build.sh leaves beside the file does.
void require_recorded_sum(const Bitstream& bitstream) {
  const std::string file = bitstream.path + ".sha256";
  const std::string recorded = read_system_file(file);
  if (recorded.empty() || recorded.starts_with(bitstream.sha256)) return;
  throw UsageError{"it is damaged: its SHA-256 is not the one in " + file};
}

[[noreturn]] void refuse_bitstream(const std::string& path, std::string_view cause) {
  throw UsageError{fmt::format("cannot use the bitstream {}: {}.", path, cause)};
}

}  // namespace

bool Bitstream::suits(const DeviceInfo& device) const {
  const std::string own_card = card_named_in(device.name);
  return device.kind == DeviceKind::fpga &&
         (container == Container::xclbin) == device.has(Feature::lazy_buffers) &&
         (card.empty() || own_card.empty() || card == own_card);
}

std::string Bitstream::bytes() const {
  try {
    std::string now = read_whole(path);
    if (os::sha256(now) != sha256) throw UsageError{"it has changed since the run began"};
    return now;
  } catch (const UsageError& error) {
    refuse_bitstream(path, error.what());
  }
}

Bitstream inspect_bitstream(const std::string& path) {
  try {
    if (contains(path, "\n")) throw UsageError{"its name has a line break"};
    const std::string bytes = read_whole(path);
    Bitstream bitstream{
        .path = path, .sha256 = os::sha256(bytes), .container = whole_container(bytes)};
    require_recorded_sum(bitstream);
    if (bitstream.container == Container::xclbin) {
      const auto platform = field_at<std::array<char, 65>>(bytes, xclbin_platform_at);
      bitstream.card = card_named_in({platform.data(), strnlen(platform.data(), 64)});
    }
    bitstream.design = design_stamped_in(bytes);
    return bitstream;
  } catch (const UsageError& error) {
    refuse_bitstream(path, error.what());
  }
}

// Five lines for each. The path is between slashes, since `split` trims its pieces.
std::string bitstream_variable(std::span<const Bitstream> bitstreams) {
  std::string text = fmt::format("{}=", handover_variable);
  for (const Bitstream& it : bitstreams) {
    text += fmt::format("/{}/\n{}\n{}\n{}\n{}\n", it.path, it.sha256, name_of(it.container),
                        it.card, it.design.stamp());
  }
  return text;
}

std::vector<Bitstream> bitstreams_for(const DeviceInfo& device) {
  const std::vector<std::string> lines = split(environment(handover_variable), '\n');
  std::vector<Bitstream> suitable;
  for (std::size_t i = 0; i + 4 < lines.size(); i += 5) {
    const Bitstream bitstream{lines[i].substr(1, lines[i].size() - 2), lines[i + 1],
                              from_name<Container>(lines[i + 2]).value_or(Container::aocx),
                              lines[i + 3], design_stamped_in(lines[i + 4])};
    if (bitstream.suits(device)) suitable.push_back(bitstream);
  }
  std::ranges::sort(suitable, {}, [](const Bitstream& it) { return it.design.group; });
  return suitable;
}

}  // namespace gpubench::fpga
