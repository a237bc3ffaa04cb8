#pragma once

#include <span>
#include <string>

#include "report/reference/card.hpp"
#include "report/render/document.hpp"

namespace gpubench::reference {

/// A line for each card with its main figures, and then the sources.
doc::Document overview_of(std::span<const Card* const> cards);

/// Every figure of each card, with its source.
doc::Document details_of(std::span<const Card* const> cards);

std::string json_of(std::span<const Card* const> cards);

}  // namespace gpubench::reference
