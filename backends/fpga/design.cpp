#include "backends/fpga/design.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "core/error.hpp"
#include "core/text.hpp"
#include "kernels/sources.hpp"
#include "os/files.hpp"

namespace gpubench::fpga {
namespace {

constexpr std::string_view stamp_prefix = "gpubench_";
constexpr std::size_t digest_digits = 8;

std::string_view kernel_text(Group group) {
  return kernels::source_text("fpga/" + split(name_of(group), '_').front() + ".cl");
}

std::string type_macros(Group group) {
  switch (group) {
    case Group::peak_fp64: return "#define Reals double16\n#define Bits ulong16\n";
    case Group::peak_int32: return "#define Reals uint16\n#define Bits uint16\n";
    case Group::peak_fp32: return "#define Reals float16\n#define Bits uint16\n";
    default: return "";
  }
}

std::string macro_name(std::string parameter) {
  for (char& letter : parameter) letter = static_cast<char>(std::toupper(letter));
  return parameter;
}

std::string measuring_kernels(const Design& design) {
  std::string text;
  for (const auto& [name, value] : design.parameters) {
    text += fmt::format("#define {} {}\n", macro_name(name), value.text());
  }
  text += fmt::format("{}\n{}", type_macros(design.group), kernels::source_text("fpga/dialect.cl"));
  for (std::size_t bank = 0; bank < design.banks(); ++bank) {
    text += fmt::format("\n#define BANK {}\n{}#undef BANK\n", bank, kernel_text(design.group));
  }
  return text;
}

/// Comments and layout are left out, so that rewording a kernel costs nobody hours of synthesis.
std::string digest_of(const Design& design) {
  std::string code;
  for (const std::string& line : split(measuring_kernels(design), '\n')) {
    code += line.substr(0, line.find("//"));
  }
  std::erase(code, ' ');
  return "v" + os::sha256(code).substr(0, digest_digits);
}

/// Its name is pasted from the macros, so that it stays true when somebody edits them.
std::string stamp_kernel(const Design& design) {
  std::string name = std::string{stamp_prefix} + name_of(design.group);
  for (const auto& entry : design.parameters) {
    name = fmt::format("JOIN({}, {})", name, macro_name(entry.first));
  }
  std::vector<std::string> arguments;
  std::string body;
  for (std::size_t bank = 0; bank < design.banks(); ++bank) {
    arguments.push_back(fmt::format("\n    __global uint* restrict bank{}", bank));
    body += fmt::format("  *bank{} = 0;\n", bank);
  }
  return fmt::format(
      "\n// Its name tells gpubench what this bitstream holds. Its arguments put buffers in "
      "banks.\n"
      "KERNEL void JOIN({}, {})({}) {{\n{}}}\n",
      name, digest_of(design), join(arguments, ","), body);
}

/// `declaration` is "name(arguments)" or "JOIN(name, BANK)(arguments)".
KernelPorts ports_of(std::string_view declaration, std::size_t bank) {
  const std::size_t open = declaration.rfind('(');
  KernelPorts kernel{.name = std::string{declaration.substr(0, open)}};
  kernel.name =
      replace_all(replace_all(kernel.name, "JOIN(", ""), ", BANK)", fmt::format("_{}", bank));
  for (const std::string& argument : split(declaration.substr(open + 1), ',')) {
    if (!contains(argument, "__global")) continue;
    kernel.ports.push_back({replace_all(split(argument, ' ').back(), ")", ""), bank});
  }
  return kernel;
}

/// `text` starts with what follows the group's name in a stamp, or with something else altogether.
std::optional<Design> read_parameters(Group group, std::string_view text) {
  Design design{.group = group};
  for (const Parameter& parameter : parameters_of(group)) {
    if (!text.starts_with('_')) return std::nullopt;
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.begin() + 1, text.end(), value);
    if (error != std::errc{}) return std::nullopt;
    design.parameters.set(parameter.name, value);
    text = {end, text.end()};
  }
  return text.starts_with("_v") ? std::optional{design} : std::nullopt;
}

bool is_buildable(const Design& design) {
  return std::ranges::all_of(parameters_of(design.group), [&](const Parameter& it) {
    return it.allows(static_cast<std::int64_t>(design.parameters.number(it.name).value_or(0)));
  });
}

}  // namespace

bool Parameter::allows(std::int64_t value) const {
  return value >= least && value <= most &&
         (!power_of_two || std::has_single_bit(static_cast<std::uint64_t>(value)));
}

std::span<const Parameter> parameters_of(Group group) {
  // Intel's flag for a buffer's bank has three bits.
  static constexpr std::array stream{Parameter{"banks", 1, 7, false, 2}};
  static constexpr std::array peak{Parameter{"stages", 1, 1024, false, 4}};
  static constexpr std::array gemm{Parameter{"block", 16, 1024, true, 32},
                                   Parameter{"width", 4, 16, true, 8}};
  switch (group) {
    case Group::probes: return {};
    case Group::stream: return stream;
    case Group::gemm_fp32: return gemm;
    default: return peak;
  }
}

std::size_t Design::banks() const {
  return static_cast<std::size_t>(parameters.number("banks").value_or(1));
}

std::string Design::source() const { return measuring_kernels(*this) + stamp_kernel(*this); }

std::vector<KernelPorts> Design::kernels() const {
  constexpr std::string_view keyword = "\nKERNEL void ";
  const std::string_view text = kernel_text(group);
  std::vector<KernelPorts> all;
  KernelPorts stamped{.name = stamp()};
  for (std::size_t bank = 0; bank < banks(); ++bank) {
    for (std::size_t at = text.find(keyword); at != std::string_view::npos;
         at = text.find(keyword, at)) {
      at += keyword.size();
      all.push_back(ports_of(text.substr(at, text.find(" {", at) - at), bank));
    }
    stamped.ports.push_back({fmt::format("bank{}", bank), bank});
  }
  all.push_back(stamped);
  return all;
}

std::string Design::stamp() const {
  std::string name = std::string{stamp_prefix} + name_of(group);
  for (const auto& entry : parameters) name += "_" + entry.second.text();
  return name + "_" + digest_of(*this);
}

Design emulated_design(Group group) {
  Design design{.group = group};
  for (const Parameter& it : parameters_of(group)) design.parameters.set(it.name, it.emulated);
  return design;
}

Design design_stamped_in(std::string_view bytes) {
  std::string cause = "it holds no kernels of gpubench";
  for (std::size_t at = bytes.find(stamp_prefix); at != std::string_view::npos;
       at = bytes.find(stamp_prefix, at + 1)) {
    const std::string_view rest = bytes.substr(at + stamp_prefix.size());
    for (std::size_t i = 0; i < names_of(Group{}).size(); ++i) {
      const auto group = static_cast<Group>(i);
      if (!rest.starts_with(name_of(group))) continue;
      const auto design = read_parameters(group, rest.substr(name_of(group).size()));
      if (!design) continue;
      if (is_buildable(*design) && bytes.substr(at).starts_with(design->stamp())) return *design;
      cause = fmt::format(
          "it was built for other {} kernels or parameters than this version of gpubench writes",
          name_of(group));
    }
  }
  throw UsageError{cause +
                   ". Build it from the sources that `gpubench bitstream` writes, unedited"};
}

}  // namespace gpubench::fpga
