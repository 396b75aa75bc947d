#pragma once

#include "core/base/settings.h"
#include "core/text/corpus.h"

namespace lexiscope {

/// Declares --text-column and --as-written.
Declaration runningTextDeclaration();

/// Thrown when the column that holds a table's text cannot be inferred.
class UnclearColumn : public Error {
public:
    UnclearColumn(const std::string& message, std::vector<std::string> names)
        : Error("{}", message), columns(std::move(names)) {}

    std::vector<std::string> columns;
};

/// Extracts the text of each file, leaving out a table's other columns, markup, timings and licences, and warns of what
/// it left out. Each row of a table becomes a document. `given` may include settings of runningTextDeclaration().
Corpus runningText(Corpus files, const Json& given = Json::object());

}  // namespace lexiscope
