#pragma once

#include <QString>

#include <string>
#include <vector>

#include "core/base/files.h"

namespace lexiscope::derive {

/// Turns the paragraphs of GCIDE, in order, into plain prose.
class GcideCleaner {
public:
    /// Returns a definition as "headword: text", and a quotation or note as it stands. Returns "" if no prose is left.
    std::string clean(QString paragraph);

private:
    QString headword_;
};

/// Returns one line for each definition, quotation and note.
std::vector<std::string> readGcide(const Path& file);

}  // namespace lexiscope::derive
