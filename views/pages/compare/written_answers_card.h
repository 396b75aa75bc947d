#pragma once

#include <QPlainTextEdit>

#include "core/base/strings.h"
#include "core/store/answers.h"
#include "views/widgets/card.h"

namespace lexiscope {

/// Shows the written answers that came in bundles, one author's at a time. It hides itself if there are none.
class WrittenAnswersCard : public Card {
public:
    WrittenAnswersCard();

    void showAnswers(const std::vector<WrittenAnswers>& all);

private:
    std::vector<WrittenAnswers> all_;
    QPlainTextEdit* text_ = new QPlainTextEdit;
    QComboBox* author_ = makeCombo(
        "Author", [this](const std::string& index) { text_->setPlainText(qString(all_.at(std::stoul(index)).text)); });
};

}  // namespace lexiscope
