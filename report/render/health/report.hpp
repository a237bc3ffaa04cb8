#pragma once

#include "core/json/mapping.hpp"
#include "report/render/document.hpp"
#include "report/render/junit.hpp"
#include "report/render/prometheus.hpp"

namespace gpubench::health {

Formats report_formats();

/// What `health` says of one machine or of thousands. It keeps no run, and of each machine only
/// what its formats show.
class Report {
 public:
  explicit Report(Formats formats) : formats_{std::move(formats)} {}

  void add(const Assessment& machine);

  /// That of all machines together, whose problems name their hosts.
  const Verdict& verdict() const { return verdict_; }

  /// With `whole_run`, the JSON is that result file with the verdict's keys added, so that every
  /// command can read it.
  std::string render(Format format, const Run* whole_run = nullptr) const;

 private:
  struct Section {
    Outcome outcome = Outcome::pass;
    std::string host;
    doc::Document document;
  };

  bool shows(Format format) const;
  doc::Document document() const;

  Formats formats_;
  Verdict verdict_;
  std::vector<Section> sections_;
  doc::Document tables_of_first_;  ///< A healthy machine gets its figures only when it is alone.
  json::Json lists_ = json::Json::object();
  std::vector<junit::Test> tests_;
  prometheus::Exposition metrics_{"health"};
};

/// Appends the machine to the arrays `machines`, `notes`, `unjudged` and `figures`.
void add_to_lists(json::Json& lists, const Assessment& machine);

}  // namespace gpubench::health
