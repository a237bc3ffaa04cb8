gpubench_report_part(verdict
  problem_table.cpp run_index.cpp
  health/assessment.cpp health/evidence.cpp health/expectation.cpp health/problems.cpp)
target_link_libraries(verdict PUBLIC findings matching read)

# The comparisons, which add to the verdict on each run.
function(gpubench_comparison name)
  list(TRANSFORM ARGN PREPEND ${name}/)
  gpubench_report_part(${name} ${ARGN})
  target_link_libraries(${name} PUBLIC verdict PRIVATE toml_keys Boost::headers)
endfunction()

gpubench_comparison(compare
  cases.cpp comparison.cpp derived.cpp differences.cpp key_figures.cpp lineup.cpp matchup.cpp
  offers.cpp ranking.cpp ratios.cpp serving.cpp totals.cpp verdict.cpp words.cpp workloads.cpp)
gpubench_comparison(fleet
  census.cpp changes.cpp differences.cpp evidence.cpp faults.cpp groups.cpp hostlist.cpp network.cpp
  outliers.cpp pair_logs.cpp pairs.cpp review.cpp robust.cpp rollout.cpp)
gpubench_comparison(gate
  baseline.cpp baseline_choice.cpp baseline_file.cpp confirmation.cpp disturbance.cpp drift.cpp
  environment.cpp evidence.cpp host_state.cpp judge.cpp new_faults.cpp paired.cpp paired_run.cpp policy.cpp
  series.cpp small_copies.cpp spread.cpp stored.cpp symptoms.cpp warnings.cpp)
gpubench_comparison(history
  change_points.cpp noise.cpp pelt.cpp review.cpp segment.cpp series.cpp sign_test.cpp)
