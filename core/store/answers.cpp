#include "core/store/answers.h"

#include "core/store/views.h"

namespace lexiscope {
namespace {

constexpr const char* handedInKey = "answers/handed-in";

}  // namespace

std::vector<WrittenAnswers> listAnswers(Workspace& workspace) {
    std::vector<WrittenAnswers> all;
    for (const Json& each : preference(workspace, handedInKey)) all.push_back({each.at("author"), each.at("text")});
    return all;
}

bool addAnswers(Workspace& workspace, const WrittenAnswers& answers) {
    Json all = preference(workspace, handedInKey);
    const Json added{{"author", answers.author}, {"text", answers.text}};
    if (std::find(all.begin(), all.end(), added) != all.end()) return false;
    all.push_back(added);
    setPreference(workspace, handedInKey, all);
    return true;
}

Table answersTable(const std::vector<WrittenAnswers>& all) {
    Table table{{"Author", "Answers"}};
    for (const auto& [author, text] : all) table.rows.push_back({author, text});
    return table;
}

}  // namespace lexiscope
