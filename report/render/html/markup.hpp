#pragma once

#include <string>
#include <string_view>

namespace gpubench::html {

/// Safe between tags, and within an attribute's quotes.
std::string escaped(std::string_view text);

/// `<tag class="classes">markup</tag>`, or nothing when there is no markup.
std::string element(std::string_view tag, std::string_view classes, std::string_view markup);

/// What `</details>` ends. The summary is plain text.
std::string fold_start(std::string_view summary);

/// At most `letters` of them, the last of which is then an ellipsis.
std::string shortened(std::string_view text, std::size_t letters);

/// The same, but the first is the ellipsis: the names of nodes differ at their ends.
std::string shortened_at_start(std::string_view text, std::size_t letters);

/// The text of a file that is built into the program, by its path under report/render/.
std::string_view embedded_text(std::string_view path);

}  // namespace gpubench::html
