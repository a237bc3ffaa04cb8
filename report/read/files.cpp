#include "report/read/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gpubench {
namespace {

namespace fs = std::filesystem;

/// Without blanks, which another program may have laid out in its own way.
std::string start_of(const std::string& file) {
  std::string start(512, '\0');
  std::ifstream stream{file, std::ios::binary};
  stream.read(start.data(), static_cast<std::streamsize>(start.size()));
  start.resize(static_cast<std::size_t>(stream.gcount()));
  std::erase_if(start, [](char letter) { return letter == ' ' || letter == '\0'; });
  return start;
}

[[noreturn]] void refuse_input(const std::string& path, const std::error_code& error) {
  throw UsageError{fmt::format("cannot read {}: {}", printable(path), error.message())};
}

void add_folder(const InputFile& folder, const FileSearch& search, std::vector<InputFile>& files) {
  std::error_code error;
  std::vector<fs::directory_entry> entries{fs::directory_iterator{folder.path, error}, {}};
  if (error) refuse_input(folder.path, error);
  std::ranges::sort(entries, {}, &fs::directory_entry::path);

  std::vector<std::string> not_entered;
  for (const fs::directory_entry& entry : entries) {
    if (entry.path().filename().string().starts_with('.')) continue;
    const InputFile found{.path = entry.path().string(), .label = folder.label, .is_named = false};
    // A link that leads nowhere stays in, to be called unreadable.
    std::error_code broken;
    if (entry.is_regular_file(broken) || broken) {
      if (kind_of_file(found.path) != FileKind::report) files.push_back(found);
    } else if (search.enters_subfolders && entry.is_directory(broken) &&
               !entry.is_symlink(broken)) {
      add_folder(found, search, files);  // Not through links, which may lead round in a circle.
    } else if (entry.is_directory(broken)) {
      not_entered.push_back(printable(found.path));
    }
  }
  if (!not_entered.empty() && search.warn) {
    search.warn("subfolders are not read unless you name them: " + some_of(not_entered, 3) + ".");
  }
}

}  // namespace

FileKind kind_of_file(const std::string& path) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) return FileKind::other;  // A pipe can be read only once.
  const std::string extension = lower_case(fs::path{path}.extension().string());
  if (extension == ".html" || extension == ".md" || extension == ".prom") return FileKind::report;

  const std::string start = start_of(path);
  const auto has = [&](const char* sign) { return contains(start, sign); };
  if (has(R"("baseline":{)")) return FileKind::baseline;
  if (has(R"("format":"gpubench")") || has("host,device,device_name,kind,")) {
    return FileKind::result;
  }
  const std::string header = extension == ".csv" ? start.substr(0, start.find('\n')) : "";
  const bool is_report = has("<testsuites") || has(R"("format":"gpubench-)") ||
                         has("{\n\"verdict\":") || contains(header, ",verdict") ||
                         header.starts_with("table,column,machine,") ||
                         contains(header, ",coincides,");
  return is_report ? FileKind::report : FileKind::other;
}

InputFile InputFile::from_argument(const std::string& argument) {
  // A file whose own name holds '=' has no label.
  std::error_code unreadable;
  const std::size_t equals = argument.find('=');
  if (equals == std::string::npos || fs::exists(argument, unreadable)) return {argument};
  return {argument.substr(equals + 1), argument.substr(0, equals)};
}

std::string InputFile::name() const {
  return label.empty() ? fs::path{path}.stem().string() : label;
}

std::vector<InputFile> list_inputs(std::span<const std::string> arguments,
                                   const FileSearch& search) {
  std::vector<InputFile> files;
  for (const std::string& argument : arguments) {
    const InputFile input = InputFile::from_argument(argument);
    std::error_code error;
    if (fs::is_directory(fs::status(input.path, error))) {
      add_folder(input, search, files);
    } else if (error) {
      refuse_input(input.path, error);
    } else if (!search.skips_named_reports || kind_of_file(input.path) != FileKind::report) {
      files.push_back(input);
    }
  }
  if (files.empty() && !arguments.empty()) refuse_lack_of_results(arguments.front());
  return files;
}

void refuse_lack_of_results(const std::string& place, const std::string& cause) {
  throw UsageError{fmt::format(
      "there is no readable result in {}.\n{}", printable(place),
      cause.empty()
          ? "'gpubench run all -o DIR/%h.json' saves one. Name the folder that holds the files."
          : cause)};
}

std::vector<std::string> paths_of(std::span<const InputFile> files) {
  std::vector<std::string> paths(files.size());
  std::ranges::transform(files, paths.begin(), &InputFile::path);
  return paths;
}

}  // namespace gpubench
