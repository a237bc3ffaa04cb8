#include "cli/outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <list>

#include "cli/console.hpp"
#include "cli/setup/host_facts.hpp"
#include "core/error.hpp"
#include "core/system.hpp"
#include "core/text.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "report/read/loader.hpp"
#include "report/render/html/svg_files.hpp"
#include "report/render/prometheus.hpp"

namespace gpubench {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_output(const fs::path& path, std::string_view cause) {
  throw UsageError{fmt::format("cannot write {}: {}", path.string(), cause)};
}

void discard(const fs::path& path) {
  std::error_code absent;
  fs::remove(path, absent);
}

/// A new file beside its target, since a rename is atomic only within one file system.
class Draft {
 public:
  explicit Draft(fs::path name) : name_{std::move(name)} {
    std::error_code error;
    target_ = fs::weakly_canonical(name_, error);  // A link stays a link.
    if (error) refuse_output(name_, error.message());
    const fs::file_status existing = fs::status(target_, error);
    if (fs::exists(existing)) {
      if (!fs::is_regular_file(existing)) {
        refuse_output(name_, "it exists, and is not a plain file");
      }
      if (!os::permits(target_, os::Access::write)) refuse_output(name_, last_system_error());
    }
    path_ = target_.parent_path() /
            fmt::format(".{}.{}.tmp", target_.filename().string(), os::process_id());
    fs::remove(path_, error);
    file_ = os::File::create_new(path_);
    if (!file_.is_open()) refuse_output(name_, last_system_error());
    if (fs::exists(existing)) fs::permissions(path_, existing.permissions(), error);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { discard(path_); }

  void publish(std::string_view text) const {
    if (!file_.write(text) || !file_.sync()) refuse_output(name_, last_system_error());
    if (os::replace_file(path_, target_)) return;
    const std::string cause = last_system_error();
    // As when Excel has the target open. The work is done, and must not be lost.
    fs::path aside = target_;
    aside.replace_extension(fmt::format("{}{}", os::process_id(), target_.extension().string()));
    if (!os::replace_file(path_, aside)) refuse_output(name_, cause);
    refuse_output(name_, fmt::format("{}. It is saved as {}", cause, aside.string()));
  }

 private:
  fs::path name_;
  fs::path target_;
  fs::path path_;
  os::File file_;
};

/// A hidden file that keeps other processes from a name until this one has ended.
class NameClaim {
 public:
  explicit NameClaim(const fs::path& name)
      : path_{name.parent_path() / fmt::format(".{}.claim", name.filename().string())} {
    // Any other failure is reported when the file itself is tried.
    is_taken_ = !os::File::create_new(path_).is_open() && errno == EEXIST;
  }
  NameClaim(const NameClaim&) = delete;
  NameClaim& operator=(const NameClaim&) = delete;
  ~NameClaim() {
    if (!is_taken_) discard(path_);
  }

  bool is_taken() const { return is_taken_; }

 private:
  fs::path path_;
  bool is_taken_ = false;
};

Format format_of(const fs::path& path, const Formats& formats) {
  std::vector<std::string> extensions;
  for (const Format format : formats) {
    const std::string extension = extension_of(format);
    if (extension.empty()) continue;
    if (extension == lower_case(path.extension().string())) return format;
    extensions.push_back(extension);
  }
  refuse_output(path, "its name picks the format, and must end in one of " + join(extensions, " "));
}

/// Under a name that does not end in .json, so that a folder of baselines does not offer it.
void keep_baseline(const fs::path& path) {
  const std::string stem = path.string() + utc_now(".%Y%m%d-%H%M%S");
  std::string name = stem + ".old";
  std::error_code error;
  for (int copy = 2; fs::exists(name, error); ++copy) name = fmt::format("{}-{}.old", stem, copy);
  if (!fs::copy_file(path, name, error)) refuse_output(name, error.message());
  print_note("Kept the earlier baseline as " + name);
}

}  // namespace

std::string with_host(std::string name, std::string host) {
  std::ranges::replace(host, '/', '_');
  return replace_all(std::move(name), "%h", host);
}

std::string fresh_result_stem(const std::string& host) {
  const fs::path folder = "gpubench-results";
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) {
    throw UsageError{
        fmt::format("cannot make {}: {}. Name a file with -o.", folder.string(), error.message())};
  }
  const std::string first = (folder / with_host(utc_now("%%h-%Y%m%d-%H%M%S"), host)).string();
  static std::list<NameClaim> claims;
  for (int copy = 1;; ++copy) {
    std::string stem = copy == 1 ? first : fmt::format("{}-{}", first, copy);
    // In this order, since a claim's holder writes the file before it lets go.
    if (!claims.emplace_back(stem).is_taken() && !fs::exists(stem + ".json", error)) return stem;
    claims.pop_back();
  }
}

std::vector<Option> OutputOptions::declare() {
  std::vector<std::string> names;
  std::vector<std::string> extensions;
  for (const Format offered : formats) {
    names.push_back(name_of(offered));
    if (!extension_of(offered).empty()) extensions.push_back(extension_of(offered));
  }
  const auto take_format = [this, names](const std::string& typed) {
    const auto named = std::ranges::find_if(formats, [&](Format it) {
      return name_of(it) == typed || extension_of(it) == "." + typed;
    });
    if (named == formats.end()) {
      throw UsageError{"unknown format '" + typed + "'. " + suggestion(typed, names)};
    }
    format = *named;
  };
  std::vector<Option> options{
      repeated_option("-o,--output", "FILE", files,
                      "Save as " + join(extensions, ", ") + "; %h is the node's name"),
      {.names = "--format",
       .value = "NAME",
       .help = "Of standard output: " + join(names, ", "),
       .choices = names,
       .take = take_format}};
  if (has_charts) {
    options.push_back({.names = "--charts",
                       .value = "FOLDER",
                       .help = "Save each chart as an SVG file",
                       .take = [this](const std::string& typed) {
                         if (typed.empty()) throw UsageError{"--charts needs a folder's name."};
                         chart_folder = typed;
                       }});
  }
  return options;
}

Formats OutputOptions::chosen() const {
  Formats all{format};
  for (const std::string& file : files) all.push_back(format_of(file, formats));
  return all;
}

Exit keeping_metrics_current(const OutputOptions& options, const std::string& command,
                             const std::string& host, const std::function<Exit()>& measure) {
  try {
    return measure();
  } catch (const UnsavedOutput&) {
    throw;
  } catch (const std::exception& error) {
    Verdict verdict;
    const bool lacks_device = dynamic_cast<const NoDeviceError*>(&error) != nullptr;
    (lacks_device ? verdict.problems : verdict.gaps).emplace_back();
    const std::string machine = describe_host(host).name;
    prometheus::Exposition metrics{command};
    metrics.set_host(machine);
    metrics.add_verdict(verdict);
    metrics.add_run(utc_now("%FT%TZ"), false, {});
    for (const std::string& name : options.files) {
      try {
        if (lower_case(name).ends_with(".prom")) {
          Draft{with_host(name, machine)}.publish(metrics.text());
        }
      } catch (const UsageError& unwritten) {
        if (std::string_view{unwritten.what()} != error.what()) print_warning(unwritten.what());
      }
    }
    throw;
  }
}

Outputs::Outputs(const OutputOptions& options, const std::string& host,
                 const std::vector<std::string>& inputs)
    : chart_folder_{with_host(options.chart_folder, host)},
      printed_{options.format},
      names_inputs_{options.names_inputs} {
  if (!chart_folder_.empty()) {
    std::error_code error;
    fs::create_directories(chart_folder_, error);
    if (error) refuse_output(chart_folder_, error.message());
    const Draft trial{chart_folder_ / "chart.svg"};
  }
  for (const std::string& name : options.files) {
    const fs::path path = with_host(name, host);
    std::error_code absent;
    for (const std::string& input : inputs) {
      if (fs::equivalent(path, input, absent)) refuse_output(path, "it is also an input");
    }
    const bool had_content = fs::file_size(path, absent) > 0 && !absent;
    const Format format = format_of(path, options.formats);
    const bool is_result =
        options.kind == FileKind::result && (format == Format::json || format == Format::csv);
    const FileKind earlier = kind_of_file(path.string());
    if (!is_result && (earlier == FileKind::result ||
                       (earlier == FileKind::other && had_content &&
                        options.kind == FileKind::report && holds_results(path.string())))) {
      refuse_output(path,
                    "it holds a result, which would be lost. Name another file, or delete it.");
    }
    files_.push_back({path, format, had_content});
    const Draft trial{path};
  }
}

Outputs Outputs::sparing_earlier_files() const {
  Outputs sparing = *this;
  sparing.spares_earlier_files_ = true;
  return sparing;
}

Outputs Outputs::sparing_earlier_results() const {
  Outputs sparing = sparing_earlier_files();
  for (File& file : sparing.files_) {
    file.had_content = kind_of_file(file.path.string()) == FileKind::result;
  }
  return sparing;
}

Outputs Outputs::without(Format format) const {
  Outputs fewer = *this;
  std::erase_if(fewer.files_, [&](const File& it) { return it.format == format; });
  return fewer;
}

std::string Outputs::text_of(const Renderer& render, Format format) const {
  return names_inputs_ && format == Format::json ? render(format) : without_home(render(format));
}

std::vector<std::string> Outputs::save(const Renderer& render) const {
  std::vector<std::string> problems;
  for (const File& file : files_) {
    if (is_spared(file)) continue;
    try {
      if (kind_of_file(file.path.string()) == FileKind::baseline) keep_baseline(file.path);
      Draft{file.path}.publish(text_of(render, file.format));
    } catch (const UsageError& error) {
      problems.emplace_back(error.what());
    }
  }
  return problems;
}

void Outputs::save_charts(const Renderer& render, std::vector<std::string>& problems) const {
  const std::vector<html::SvgFile> charts = html::svg_files_of(text_of(render, Format::html));
  try {
    for (const html::SvgFile& it : charts) Draft{chart_folder_ / it.name}.publish(it.text);
  } catch (const UsageError& error) {
    problems.emplace_back(error.what());
    return;
  }
  if (charts.empty()) {
    print_warning("these results make no chart, so --charts saved none.");
  } else {
    print_note("Saved " + counted(charts.size(), "chart") + " in " + chart_folder_.string());
  }
}

void Outputs::deliver(const Renderer& render) const {
  std::vector<std::string> unwritten = save(render);
  print_result(text_of(render, printed_));
  if (!chart_folder_.empty()) save_charts(render, unwritten);
  if (!unwritten.empty()) throw UnsavedOutput{join(unwritten, "\n")};
  std::vector<std::string> names;
  for (const File& file : files_) {
    if (is_spared(file)) {
      print_warning(
          fmt::format("nothing was measured, so {} stays as it was.", file.path.string()));
    } else {
      names.push_back(file.path.string());
    }
  }
  if (!names.empty()) print_note("Saved " + join(names, " and "));
}

}  // namespace gpubench
