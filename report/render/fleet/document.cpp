#include "report/render/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <map>

#include "core/text.hpp"
#include "report/render/fleet/fault_list.hpp"
#include "report/render/fleet/network_document.hpp"
#include "report/render/fleet/node_map.hpp"
#include "report/render/fleet/render.hpp"
#include "report/render/fleet/tables.hpp"
#include "report/render/verdict.hpp"

namespace gpubench::fleet {
namespace {

/// A page folds the figures of smaller groups of cards.
constexpr std::size_t most_open_groups = 2;

class DocumentWriter {
 public:
  DocumentWriter(const Review& review, bool brief, Format format)
      : review_{review},
        format_{format},
        brief_{brief},
        rows_{format == Format::table && !brief ? SIZE_MAX : 12} {}

  doc::Document write() {
    document_.title = review_.rollout ? "gpubench: a roll-out" : "gpubench: a fleet";
    if (review_.groups.empty() && review_.network.has_rails()) {
      document_.title = "gpubench: a network";
    }
    document_.subtitle = counted(review_.hosts.size(), "node");
    if (!review_.groups.empty()) {
      document_.subtitle +=
          ", in " + counted(review_.groups.size(), "group") + " of identical cards";
    }
    document_.add(doc::Banner{summary_of(review_), tone_of(review_.outcome())});
    if (const std::string text = sensitivity_text(review_); !text.empty() && !review_.rollout) {
      document_.add(doc::Paragraph{text, doc::Tone::muted});
    }
    if (!review_.groups.empty() && std::ranges::none_of(review_.groups, [](const Group& it) {
          return it.members[0].card->is_real_accelerator();
        })) {
      document_.add(doc::Paragraph{
          "No GPU or FPGA is measured here: these figures are those of CPUs or emulated devices.",
          doc::Tone::warning});
    }
    for (const Problem& it : review_.problems) {
      if (it.id == whole_fleet && !it.cause.empty()) {
        document_.add(
            doc::Paragraph{"The likely cause: " + it.cause + " " + it.next_step, doc::Tone::bad});
      }
    }
    if (format_ == Format::html && !review_.groups.empty()) document_.add(node_map(review_));
    if (format_ == Format::html && !review_.network.pairs.empty()) {
      document_.add(network_matrix(review_.network));
    }
    add_faults();
    add_gaps();
    if (!review_.network.pairs.empty()) {
      add_network(document_, review_.network, brief_, rows_, format_);
    }
    if (review_.rollout) add_rollout(*review_.rollout);
    for (std::size_t i = 0; i < review_.groups.size(); ++i) {
      add_group(review_.groups[i], review_.differences[i], i < most_open_groups);
    }
    add_notes();
    add_files();
    return std::move(document_);
  }

 private:
  std::string hosts_text(const Hosts& hosts) const { return fleet::hosts_text(hosts, brief_); }
  void add_list(doc::List list) { add_items(document_, std::move(list), brief_, rows_); }

  void add_faults() {
    doc::List faults = fault_list(review_, brief_);
    if (faults.items.empty()) return;
    document_.add(doc::Heading{"Bad nodes"});
    add_list(std::move(faults));
    if (const doc::List cards = slow_card_list(review_); !brief_ && !cards.items.empty()) {
      document_.add_folded("The worst figure of each of these slow cards", {.blocks = {cards}});
    }
    add_drain_command();
  }

  void add_gaps() {
    std::map<std::string, Hosts> by_text;
    for (const Problem& gap : gaps_in_sentences(review_)) {
      const bool is_in_summary =
          review_.problems.empty() && review_.gaps.size() == 1 && gap.next_step.empty();
      if (is_in_summary) continue;
      Hosts& hosts = by_text[gap.text()];
      if (!gap.host.empty()) hosts.insert(gap.host);
    }
    doc::List list;
    for (const auto& [text, hosts] : by_text) {
      list.items.push_back(
          {hosts.empty() ? text : hosts_text(hosts) + ": " + text, doc::Tone::warning});
    }
    if (!list.items.empty()) document_.add(doc::Heading{"Evidence that is lacking"});
    add_list(std::move(list));
  }

  void add_notes() {
    std::map<std::string, Hosts> by_text;
    for (const Problem& note : review_.notes) by_text[note.text()].insert(note.host);
    doc::List list;
    for (const auto& [text, hosts] : by_text) {
      list.items.push_back({hosts_text(hosts) + ": " + text});
    }
    if (!list.items.empty()) document_.add(doc::Heading{"Notes"});
    add_list(std::move(list));
  }

  void add_drain_command() {
    const std::string hostlist = compress_hostlist(review_.bad);
    if (!hostlist.empty()) {
      document_.add(doc::Paragraph{"To take them out of service:"});
      document_.add(
          doc::Code{"scontrol update nodename='" + hostlist + "' state=drain reason=gpubench"});
    }
    Hosts odd = review_.bad;
    std::erase_if(odd, is_plain_name);
    if (odd.empty()) return;
    document_.add(doc::Paragraph{
        "Left out of the list for Slurm, since no node has such a name: " + hosts_text(odd),
        doc::Tone::warning});
  }

  void add_rollout(const Rollout& rollout) {
    document_.add(doc::Heading{"Before and after"});
    std::string text = counted(rollout.cards, "card") + " paired.";
    if (rollout.incomparable > 0) {
      text += fmt::format(" Not compared, since the profile, size or method changed: {}.",
                          counted(rollout.incomparable, "figure"));
    }
    const auto is_parallel = [](const auto& it) { return it.second->parallel; };
    if (std::ranges::any_of(review_.census->nodes, is_parallel) !=
        std::ranges::any_of(review_.before->nodes, is_parallel)) {
      text += " One side measured a node's cards in parallel, and the other one at a time.";
    }
    document_.add(
        doc::Paragraph{text, rollout.incomparable > 0 ? doc::Tone::warning : doc::Tone::plain});
    add_shifts(document_, rollout, brief_, rows_);
  }

  void add_group(const Group& group, const std::vector<Difference>& differences, bool is_open) {
    // The roll-out's table has the same figures.
    const bool has_table = !(brief_ && review_.rollout);
    if (!has_table && differences.empty()) return;
    document_.add(doc::Heading{fmt::format("{} x {}", group.members.size(), group.name)});
    doc::List list;
    for (const Difference& it : differences) {
      const bool repeats_hosts = it.aspect == Aspect::driver_speed;
      list.items.push_back({repeats_hosts ? it.text + "." : it.text + ": " + hosts_text(it.hosts),
                            doc::Tone::warning});
    }
    add_list(std::move(list));
    const bool is_folded = format_ != Format::table && (!is_open || review_.rollout);
    if (format_ == Format::html) add_distributions(document_, group, is_open ? 4 : 0);
    if (has_table) add_headlines(document_, group, brief_, is_folded ? 0 : rows_);
  }

  void add_files() {
    doc::List list;
    if (!review_.unexpected.empty()) {
      list.items.push_back({"Reported, though not expected: " + hosts_text(review_.unexpected)});
    }
    if (review_.before != nullptr) {
      for (const UnreadableFile& note : review_.before->index.left_out.unreadable) {
        list.items.push_back({"Of the old results, " + note.error, doc::Tone::warning});
      }
    }
    for (const Census* census : {review_.census, review_.before}) {
      if (census == nullptr) continue;
      if (const std::vector<std::string>& files = census->index.left_out.ignored; !files.empty()) {
        list.items.push_back({fmt::format("Skipped {} with no results, such as {}",
                                          counted(files.size(), "file"), files[0])});
      }
      for (const Node* node : census->superseded) {
        const bool had_failed = node->verdict.outcome() == Outcome::fail;
        list.items.push_back({fmt::format("For {}, {} is used, and not {}{}", node->host,
                                          census->nodes.at(node->host)->file, node->file,
                                          had_failed ? ", which has a problem" : ""),
                              had_failed ? doc::Tone::warning : doc::Tone::plain});
      }
    }
    if (!list.items.empty()) document_.add(doc::Heading{"Files"});
    add_list(std::move(list));
  }

  const Review& review_;
  Format format_;
  bool brief_;
  std::size_t rows_;
  doc::Document document_;
};

}  // namespace

doc::Document document_of(const Review& review, bool brief, Format format) {
  return DocumentWriter{review, brief, format}.write();
}

}  // namespace gpubench::fleet
