#pragma once

#include "core/json/mapping.hpp"
#include "core/verdict.hpp"
#include "report/render/document.hpp"

/// What every command's verdict looks like.
namespace gpubench {

/// "PASS", "INCONCLUSIVE" or "FAIL".
std::string label_of(Outcome outcome);
doc::Tone tone_of(Outcome outcome);

/// "cuda:3: " in front of the problem's text, or "All 8 cards: " of so many `cards`.
std::string line_of(const Problem& problem, std::size_t cards = 0);

/// The gaps as whole sentences, with their next steps.
std::vector<Problem> gaps_in_sentences(const Verdict& verdict);

/// What a pass is worth. Empty for any other outcome, or when no speed was judged.
std::string sensitivity_text(const Verdict& verdict);

/// `host` stands in for a problem that names none.
json::Json problems_json(const std::vector<Problem>& problems, const std::string& host);

/// The keys `verdict`, `problems`, `gaps` and `smallest_loss`.
json::Json verdict_json(const Verdict& verdict, const std::string& host);

}  // namespace gpubench
