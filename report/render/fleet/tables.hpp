#pragma once

#include <string>
#include <vector>

#include "report/render/document.hpp"
#include "report/verdict/fleet/review.hpp"

/// The figures of a review, as tables and distributions. Where there are more than `rows`, the most
/// telling are shown. The rest are left out when `brief`, and otherwise folded.
namespace gpubench::fleet {

void add_headlines(doc::Document& document, const Group& group, bool brief, std::size_t rows);
void add_distributions(doc::Document& document, const Group& group, std::size_t rows);
void add_shifts(doc::Document& document, const Rollout& rollout, bool brief, std::size_t rows);
void add_items(doc::Document& document, doc::List list, bool brief, std::size_t rows);

/// Up to `most` of these, the earlier sets first, in the order of their numbers.
std::vector<std::string> hosts_to_show(const std::vector<Hosts>& by_interest, std::size_t most);

/// For reading, and so with every name: "node[01-04] (4 nodes)".
std::string hosts_text(const Hosts& hosts, bool brief);

}  // namespace gpubench::fleet
