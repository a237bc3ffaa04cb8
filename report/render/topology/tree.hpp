#pragma once

#include "core/result.hpp"
#include "report/render/document.hpp"

namespace gpubench {

/// The way from each host bridge down to the cards and NICs, with each hop's limit and the rates
/// that the run measured. A page gets a drawing, and the others text. Nothing where it is unknown.
void add_pcie_tree(doc::Document& document, const Run& run, Format format);

}  // namespace gpubench
