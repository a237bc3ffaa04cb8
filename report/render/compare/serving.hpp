#pragma once

#include "report/render/document.hpp"
#include "report/verdict/compare/serving.hpp"

/// The answer of `compare --model`.
namespace gpubench::compare {

doc::Chart serving_chart(const Serving& serving);
/// A row for each machine, and what to know before believing them.
void add_servers(doc::Document& document, const Serving& serving, Format format);

/// What holds for every machine.
Fields model_record(const Serving& serving);
Fields server_record(const Server& server);

}  // namespace gpubench::compare
