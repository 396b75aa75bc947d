#pragma once

#include "core/base/table.h"
#include "core/store/workspace.h"

namespace lexiscope {

/// A student's written answers, which came in a bundle.
struct WrittenAnswers {
    std::string author;
    std::string text;

    bool operator==(const WrittenAnswers&) const = default;
};

/// Returns the answers that have been handed in, oldest first.
std::vector<WrittenAnswers> listAnswers(Workspace& workspace);
/// Keeps the answers beside any earlier ones by that author. Returns false if the workspace has them already.
bool addAnswers(Workspace& workspace, const WrittenAnswers& answers);
Table answersTable(const std::vector<WrittenAnswers>& all);

}  // namespace lexiscope
