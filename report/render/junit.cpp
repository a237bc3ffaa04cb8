#include "report/render/junit.hpp"

#include <map>
#include <pugixml.hpp>
#include <sstream>

#include <algorithm>
#include "core/text.hpp"
#include "report/render/verdict.hpp"

namespace gpubench::junit {
namespace {

void set(pugi::xml_node node, const char* name, const std::string& text) {
  node.append_attribute(name) = printable(text).c_str();
}

pugi::xml_node add_counting_node(pugi::xml_node parent, const char* tag, const std::string& name) {
  pugi::xml_node node = parent.append_child(tag);
  set(node, "name", name);
  for (const char* counter : {"tests", "failures", "errors", "skipped"}) set(node, counter, "0");
  return node;
}

void count_in(pugi::xml_node node, State state) {
  constexpr std::array counters{"", "failures", "skipped", "errors"};
  for (const char* name : {"tests", counters.at(static_cast<std::size_t>(state))}) {
    node.attribute(name) = node.attribute(name).as_int() + 1;
  }
}

void add_test(pugi::xml_node suite, const Test& test) {
  pugi::xml_node node = suite.append_child("testcase");
  set(node, "classname", test.suite);
  set(node, "name", test.name);
  constexpr std::array tags{"system-out", "failure", "skipped", "error"};
  const pugi::xml_node body = node.append_child(tags.at(static_cast<std::size_t>(test.state)));
  if (test.state != State::passed) set(body, "message", test.message);
  const std::string detail = test.detail.empty() ? "" : "\n" + printable(test.detail);
  body.text() = (printable(test.message) + detail).c_str();
}

}  // namespace

std::string to_xml(const std::string& name, std::vector<Test> tests, const Verdict& verdict) {
  if (verdict.outcome() == Outcome::inconclusive) {
    for (const Problem& gap : gaps_in_sentences(verdict)) {
      tests.push_back({"verdict", std::string{trim(gap.host + " " + gap.id)}, State::undecided,
                       "inconclusive: " + line_of(gap)});
    }
  } else if (verdict.outcome() == Outcome::fail &&
             std::ranges::count(tests, State::failed, &Test::state) == 0) {
    tests.push_back(
        {"verdict", verdict.problems[0].id, State::failed, line_of(verdict.problems[0])});
  }

  pugi::xml_document document;
  const pugi::xml_node root =
      add_counting_node(document, "testsuites", name + ": " + label_of(verdict.outcome()));
  std::map<std::string, pugi::xml_node> suites;
  for (const Test& test : tests) {
    pugi::xml_node& suite = suites[test.suite];
    if (!suite) suite = add_counting_node(root, "testsuite", test.suite);
    add_test(suite, test);
    count_in(suite, test.state);
    count_in(root, test.state);
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

std::vector<Test> tests_of(const Run& run, const Verdict& verdict) {
  std::vector<Test> tests;
  for (const Problem& problem : verdict.problems) {
    // A failed case is a test already.
    if (problem.id == "failed_case" || problem.id == "wrong_answer") continue;
    tests.push_back({run.host.name, std::string{trim(problem.id + " " + problem.device())},
                     State::failed, line_of(problem)});
  }
  for (const Result& result : run.results) {
    if (!result.headline && !is_failure(result.status)) continue;
    const DeviceInfo& device = run.device(result.device);
    Test test{.suite = device.id + " " + device.name + " (" + kind_text(device) + ")",
              .name = describe(result)};
    if (result.value) {
      test.message = format_figure(*result.value, result.unit);
      if (!result.source.empty()) test.message += ", from " + result.source;
    } else {
      test.state = is_failure(result.status) ? State::failed : State::skipped;
      test.message = name_of(result.status) + ": " + result.reason;
    }
    tests.push_back(std::move(test));
  }
  return tests;
}

}  // namespace gpubench::junit
