#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "report/render/document.hpp"
#include "report/verdict/compare/differences.hpp"
#include "report/verdict/compare/grid.hpp"

/// The lists around a comparison's tables.
namespace gpubench::compare {

/// Numbers the reasons for gaps, so that each is said once.
class GapNotes {
 public:
  /// "skipped [3]". `gaps` must not be empty.
  std::string cite(const std::vector<Gap>& gaps);
  const doc::List& list() const { return list_; }

 private:
  std::map<std::string, std::size_t> numbers_;
  doc::List list_;
};

/// Of a figure that gpubench did not measure.
std::string source_of(const Result& result);

/// What to know before believing the verdict: failures, stand-ins for a GPU, runs cut short.
doc::List cautions(std::span<const Run> runs, const Grid& grid);

/// Where figures came from, how those tools' methods differ, and what was left out.
doc::List sources(std::span<const Run> runs);

doc::List setup_list(const std::vector<ComparedFact>& setup);

}  // namespace gpubench::compare
