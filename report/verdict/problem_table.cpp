#include "report/verdict/problem_table.hpp"

#include <algorithm>

namespace gpubench {
namespace {

using namespace part;
using enum Category;
using enum Weight;

// clang-format off
constexpr auto problem_table = std::to_array<ProblemKind>({
    // Wrong work.
    {.id = "ecc_errors", .parts = integrity, .explains = integrity},
    {.id = "xid_errors", .parts = integrity, .explains = integrity, .notes_insight = true},
    {.id = "memory_repair", .parts = integrity, .explains = integrity},
    {.id = "needs_recovery", .parts = integrity, .explains = integrity},
    {.id = "wrong_unit", .category = failed, .parts = integrity, .explains = integrity},
    {.id = "cards_disagree", .category = failed, .parts = integrity, .explains = integrity},
    {.id = "wrong_answer", .category = failed, .rank = 1, .parts = integrity, .explains = integrity},
    {.id = "failed_case", .category = failed, .rank = 2, .parts = integrity, .explains = integrity},

    // Links.
    {.id = "fabric_manager", .rank = 3, .parts = fabric, .explains = fabric},
    {.id = "nvlink_down", .rank = 4, .parts = fabric, .explains = fabric},
    {.id = "nvlink_errors", .rank = 4, .parts = fabric, .explains = fabric, .notes_insight = true},
    {.id = "nic_down", .rank = 4, .parts = between_nodes},
    {.id = "nic_degraded", .rank = 4, .parts = between_nodes, .notes_insight = true},
    {.id = "nic_errors", .rank = 4, .parts = between_nodes, .notes_insight = true},
    {.id = "degraded_link", .rank = 5, .parts = host_link, .explains = host_link,
     .notes_insight = true},
    {.id = "pcie_errors", .rank = 5, .parts = host_link, .explains = host_link,
     .notes_insight = true},
    {.id = "pcie_replays", .rank = 5, .parts = host_link, .explains = host_link},
    {.id = "no_peer_access", .rank = 6, .parts = fabric, .explains = fabric, .spreads = true},
    {.id = "peer_access_off", .rank = 7, .parts = fabric, .explains = fabric, .spreads = true},

    // Settings of the machine.
    {.id = "nccl_sockets", .weight = note, .rank = 8, .explains = between_nodes, .is_setting = true},
    {.id = "no_gpudirect", .weight = note, .rank = 8, .explains = between_nodes, .is_setting = true},
    {.id = "acs_redirect", .weight = note, .rank = 8, .explains = fabric | between_nodes,
     .notes_insight = true, .is_setting = true},
    {.id = "iommu_translation", .weight = note, .rank = 8, .explains = fabric | between_nodes,
     .notes_insight = true, .is_setting = true},

    // Clocks.
    {.id = "slow_unit", .rank = 9, .parts = clocks, .explains = clocks},
    {.id = "throttled", .rank = 10, .parts = clocks, .explains = clocks},
    {.id = "power_limited", .rank = 11, .parts = clocks, .explains = clocks},
    {.id = "shared_card", .weight = note, .rank = 12, .explains = clocks | host_link | fabric},
    {.id = "clock_setting", .weight = note, .rank = 13, .parts = clocks, .explains = clocks,
     .notes_insight = true},
    {.id = "frozen", .rank = 14, .parts = clocks, .explains = clocks},
    {.id = "rate_collapse", .rank = 14, .parts = clocks, .explains = clocks, .notes_insight = true},
    {.id = "sustained_rate", .rank = 14, .parts = clocks, .explains = clocks},
    {.id = "stalls", .rank = 15},

    // Low figures, from the most telling to the least.
    {.id = "slow_peer_card", .category = slow, .weight = symptom, .rank = 20},
    {.id = "slow_peer_pair", .category = slow, .weight = symptom, .rank = 20},
    {.id = "direct_slower_than_staged", .category = slow, .weight = symptom, .rank = 21,
     .spreads = true},
    {.id = "low_share", .category = slow, .weight = symptom, .rank = 22, .spreads = true},
    {.id = "impossible_rate", .category = slow, .weight = symptom, .rank = 22, .spreads = true},
    {.id = "slow_direction", .category = slow, .weight = symptom, .rank = 23},
    {.id = "duplex_collapse", .category = slow, .weight = symptom, .rank = 23,
     .notes_insight = true},
    {.id = "slower_twin", .category = slow, .weight = symptom, .rank = 24},

    // By design, or harmless.
    {.id = "untried_form", .weight = note, .notes_insight = true},
    {.id = "timer_fault", .weight = note, .notes_insight = true},
    {.id = "kernel_directions", .weight = note, .notes_insight = true},
    {.id = "earlier_xids", .weight = note, .notes_insight = true},
    {.id = "nic_unused", .weight = note, .notes_insight = true},
    {.id = "distant_nic", .weight = note, .notes_insight = true},
    {.id = "slower_slot", .weight = note, .notes_insight = true},
    {.id = "narrow_link", .weight = note, .notes_insight = true},
    {.id = "narrow_uplink", .weight = note, .notes_insight = true},
    {.id = "all_reduce_algorithm", .weight = note, .notes_insight = true},

    // The doctor's faults that leave the cards healthy.
    {.id = "cublaslt_missing", .weight = note},
    {.id = "cublaslt_too_new", .weight = note},
    {.id = "cublaslt_too_old", .weight = note},
    {.id = "nccl_unusable", .weight = note},
    {.id = "all_devices_hidden", .weight = note},
    {.id = "container_without_nodes", .weight = note},
    {.id = "no_icd", .weight = note},
    {.id = "no_device", .weight = note},

    // Against what was owed, or against other runs.
    {.id = "unexpected", .category = few_cards},
    {.id = "other_driver", .category = hardware},
    {.id = "card_not_offered", .category = few_cards},
    {.id = "few_cards", .category = few_cards},
    {.id = "network", .category = network},
    {.id = "no_answer", .category = failed},
    {.id = "lost", .category = lost},
    {.id = "slow", .category = slow},
    {.id = "slowed", .category = slowed},
    {.id = "unreadable", .category = unreadable},
    {.id = "missing", .category = missing}});
// clang-format on

}  // namespace

ProblemKind kind_of(std::string_view id) {
  const auto* const found = std::ranges::find(problem_table, id, &ProblemKind::id);
  return found == problem_table.end() ? ProblemKind{} : *found;
}

}  // namespace gpubench
