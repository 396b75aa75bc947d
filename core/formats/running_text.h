#pragma once

#include "core/base/settings.h"
#include "core/text/corpus.h"

namespace lexiscope {

/// --text-column and --as-written.
Declaration runningTextDeclaration();

/// It is not clear which column of a table has the text.
class UnclearColumn : public Error {
public:
    UnclearColumn(const std::string& message, std::vector<std::string> names)
        : Error("{}", message), columns(std::move(names)) {}

    std::vector<std::string> columns;
};

/// The words of each file, without what surrounds them: a table's other columns, markup, timings or a licence. Each
/// row of a table becomes a document. The warnings say what was left out.
/// `given` holds settings of runningTextDeclaration(), among others perhaps.
Corpus runningText(Corpus files, const Json& given = Json::object());

}  // namespace lexiscope
