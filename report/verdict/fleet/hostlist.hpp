#pragma once

#include <set>
#include <string>
#include <string_view>

/// Slurm's way to write many names: node[01-16,20],gpu3.
namespace gpubench::fleet {

using Hosts = std::set<std::string>;

/// Commas or white space part the names, and `#` starts a comment. Throws UsageError.
Hosts expand_hostlist(std::string_view text);

/// Whether both a shell and Slurm take this for the name of one node, and for nothing more.
bool is_plain_name(std::string_view host);

/// Names that are not plain are left out.
std::string compress_hostlist(const Hosts& hosts);

}  // namespace gpubench::fleet
