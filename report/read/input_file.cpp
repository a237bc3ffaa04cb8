#include "report/read/input_file.hpp"

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <memory>

#include "core/error.hpp"
#include "core/result_file.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
namespace gpubench {
namespace {

constexpr std::size_t max_file_bytes = 256 * MiB;

/// Puts the file's name in front of the errors of `read`.
auto with_file_name(const std::filesystem::path& path, const auto& read) {
  try {
    return read();
  } catch (const UsageError& error) {
    throw UsageError{fmt::format("cannot read {}: {}", printable(path.string()), error.what())};
  }
}

std::string read_bytes(const std::filesystem::path& path) {
  std::error_code no_size;  // A pipe has none.
  if (std::filesystem::is_directory(path, no_size)) throw UsageError{"it is a folder"};
  const std::uintmax_t size = std::filesystem::file_size(path, no_size);
  std::ifstream file{path, std::ios::binary};
  if (!file) throw UsageError{last_system_error()};

  std::string bytes;
  std::array<char, 65536> piece{};
  while (file) {
    file.read(piece.data(), piece.size());
    bytes.append(piece.data(), static_cast<std::size_t>(file.gcount()));
    if (bytes.size() > max_file_bytes || (!no_size && size > max_file_bytes)) {
      throw UsageError{"it is larger than the limit of 256 MiB"};
    }
  }
  if (file.bad()) throw UsageError{last_system_error()};
  return bytes;
}

std::string to_utf8(std::string_view bytes) {
  const char* const start = bytes.data();
  const auto size = static_cast<std::int32_t>(bytes.size());
  // The detector reads its input a dozen times, and learns nothing from the ASCII in front.
  const auto ascii =
      std::ranges::find_if(bytes, [](char it) { return (it & 0x80) != 0; }) - bytes.begin();
  const std::string_view sample = bytes.substr(ascii == size ? 0 : ascii / 4096 * 4096, 32 * KiB);
  UErrorCode status = U_ZERO_ERROR;
  // Through ICU's C interface, since its DLLs come from another compiler.
  const std::unique_ptr<UCharsetDetector, decltype(&ucsdet_close)> detector{ucsdet_open(&status),
                                                                            ucsdet_close};
  ucsdet_setText(detector.get(), sample.data(), static_cast<std::int32_t>(sample.size()), &status);
  const UCharsetMatch* match = ucsdet_detect(detector.get(), &status);
  if (match == nullptr) throw UsageError{"it is binary, not text"};
  std::string text(3 * bytes.size(), '\0');  // Each byte gives three at most.
  text.resize(ucnv_convert("UTF-8", ucsdet_getName(match, &status), text.data(), 3 * size, start,
                           size, &status));
  return text;
}

/// Drivers leave a zero after a name, and tools print it. That does not make a log binary.
bool is_binary(const std::string& text) {
  const std::size_t undecoded = (text.size() - replace_all(text, "\uFFFD", "").size()) / 3;
  if (undecoded > 2 + text.size() / 200) return true;
  const auto is_rare_control = [](char byte) {
    return (byte > 0 && byte < '\a') || (byte > '\r' && byte < '\x1b');
  };
  const auto zeros = std::ranges::count(text, '\0');
  return zeros > std::ssize(text) / 50 || (zeros > 0 && std::ranges::any_of(text, is_rare_control));
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw UsageError{"it is binary: a workbook or an archive. Save the sheet as CSV."};
  }
  if (bytes.starts_with("\x1F\x8B")) {
    throw UsageError{"it is binary: compressed. Run gunzip on it."};
  }
  std::string text = to_utf8(bytes);
  if (is_binary(text)) throw UsageError{"it is binary, not text"};
  std::ranges::replace(text, '\0', ' ');
  if (text.starts_with("\uFEFF")) text.erase(0, 3);
  if (trim(text).empty()) throw UsageError{"it is empty"};
  return text;
}

std::string read_text_file(const std::filesystem::path& path) {
  return with_file_name(path, [&] { return decode_text(read_bytes(path)); });
}

Run read_run(const std::filesystem::path& path) {
  const std::string text = read_text_file(path);
  return with_file_name(path, [&] {
    if (!trim(text).starts_with('{')) throw UsageError{"it is not a gpubench result in JSON"};
    return run_from_json(text);
  });
}

}  // namespace gpubench
