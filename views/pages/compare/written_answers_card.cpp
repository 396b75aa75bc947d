#include "views/pages/compare/written_answers_card.h"

#include <algorithm>

namespace lexiscope {

WrittenAnswersCard::WrittenAnswersCard() : Card("Written answers") {
    text_->setAccessibleName("Answers");
    text_->setReadOnly(true);
    addBelow(author_);
    addBelow(text_, 1);
}

void WrittenAnswersCard::showAnswers(const std::vector<WrittenAnswers>& all) {
    setVisible(!all.empty());
    if (std::exchange(all_, all) == all || all.empty()) return;
    std::vector<Option> authors;
    for (auto each = all.begin(); each != all.end(); ++each) {
        const auto earlier = std::ranges::count(all.begin(), each, each->author, &WrittenAnswers::author);
        authors.push_back(
            {std::to_string(authors.size()),
             qString(earlier == 0 ? each->author : fmt::format("{}, version {}", each->author, earlier + 1))});
    }
    showOptions(author_, authors, {});
    text_->setPlainText(qString(all.front().text));
}

}  // namespace lexiscope
