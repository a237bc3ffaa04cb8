#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/verdict/fleet/census.hpp"

namespace gpubench::fleet {

struct Member {
  const Node* node = nullptr;
  const Card* card = nullptr;
  std::size_t driver = 0;  ///< Its place among the group's.
  bool judged = false;     ///< In at least one headline.
};

struct Driver {
  std::string version;
  std::size_t cards = 0;
};

/// One case, over the cards of a group.
struct Headline {
  struct Reading {
    std::size_t member = 0;
    const Case* what = nullptr;  ///< As this card has it.
    double value = 0;
    bool slow = false;
  };
  struct OnDriver {
    double median = 0;
    std::optional<double> change;  ///< From the most common driver.
    bool slower = false;           ///< Beyond doubt, and by more than 2%.
    bool faster = false;
  };

  const Case* what = nullptr;
  std::string source;  ///< Of a copy to a peer. Only the same route is like it.
  std::vector<Reading> readings;
  double median = 0;
  std::optional<double> sigma;                   ///< Absent when there are too few to judge.
  std::vector<std::optional<OnDriver>> drivers;  ///< In the order of the group's.
};

/// Cards of one kind, back end, model and memory size.
struct Group {
  std::string name;
  std::vector<Member> members;
  std::vector<Driver> drivers;  ///< The most common first.
  std::vector<Headline> headlines;
  std::optional<double> smallest_loss;  ///< For which a card would be named.
};

/// The largest first, with their headlines gathered but not yet judged.
std::vector<Group> group_cards(const Census& census);

}  // namespace gpubench::fleet
