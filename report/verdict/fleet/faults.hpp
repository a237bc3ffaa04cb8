#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "report/verdict/fleet/hostlist.hpp"
#include "report/verdict/fleet/outliers.hpp"
#include "report/verdict/problem_table.hpp"

namespace gpubench::fleet {

/// Of a node, or with no `host` of a file that cannot be traced to one.
Problem node_problem(std::string id, const std::string& host, std::string seen,
                     const std::string& file = "", const std::string& device = "");

inline Category category_of(const Problem& problem) { return kind_of(problem.id).category; }

/// Each node's own problems, and the cards, nodes and files that are missing.
std::vector<Problem> find_faults(const Census& census, const std::vector<Group>& groups,
                                 const Hosts& expected);

/// One for each card among the outliers, as `slow` or as `slowed`.
std::vector<Problem> faults_of(const std::vector<Outlier>& outliers, Category category);

}  // namespace gpubench::fleet
