#pragma once

#include <functional>
#include <span>
#include <vector>

#include "report/verdict/gate/judge.hpp"

/// Tells a slower host from a slower driver, by the control that was measured beside a case and by
/// the time that its threads waited for a CPU. A case without them is judged as it was measured.
namespace gpubench::gate {

/// Gives a baseline's case what is usual of its host, from the details of its runs.
void keep_host_state(Fields& kept, std::span<const Fields> runs);

/// Adds that of one more run to a case of a series.
void record_host_state(Result& series, const Fields& seen);

/// So busy that a stall or a late timer says nothing of the driver.
bool was_starved(const Fields& seen);

/// Weighs the losses of the runs in which the host was as in the baseline. Where there are none,
/// it allows for what the control explains.
Evidence weigh_beside_control(const Result& old, const Result& series, double tolerated,
                              const std::function<Evidence(std::vector<double>)>& weigh);

/// No control meets all that a neighbour disturbs. So where the host has slowed one of a device's
/// cases, no smaller loss in another that it bounds is blamed on the driver, up to a quarter.
void allow_for_disturbed_host(std::vector<JudgedCase>& cases);

}  // namespace gpubench::gate
