#include "views/pages/words/word_completer.h"

#include <QAbstractItemView>
#include <QRect>
#include <QRegularExpression>
#include <QStyledItemDelegate>

#include "core/eval/spelling.h"
#include "core/eval/word_query.h"

namespace lexiscope {

WordCompleter::WordCompleter(QLineEdit* field) : QCompleter(field), field_(field) {
    setModel(&words_);
    setWidget(field);
    setCompletionMode(UnfilteredPopupCompletion);
    popup()->setObjectName("completions");
    popup()->setItemDelegate(new QStyledItemDelegate(this));  // the default delegate ignores the theme
    popup()->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(field, &QLineEdit::textEdited, this, &WordCompleter::offer);
    connect(field, &QLineEdit::returnPressed, this, [this] {
        task_.cancel();
        popup()->hide();
    });
    connect(this, qOverload<const QString&>(&QCompleter::activated), this, &WordCompleter::accept);
}

qsizetype WordCompleter::wordStart() const {
    return field_->text().left(field_->cursorPosition()).lastIndexOf(QRegularExpression(R"([\s+:=*"−-])")) + 1;
}

void WordCompleter::offer() {
    const std::string prefix = field_->text().left(field_->cursorPosition()).mid(wordStart()).toStdString();
    task_.start(
        [inquiry = inquiry_, prefix](const Progress&) {
            QStringList found;
            if (prefix.size() < 2 || inquiry.runs.empty()) return found;
            const auto vectors = inquiry.cache->model<WordVectors>(inquiry.runs.front());
            // Offer nothing for a complete word, since the popup would hide its answers.
            if (vectors->find(prefix)) return found;
            std::vector<std::string> words = completions(vectors->vocabulary().words, prefix, 6);
            if (words.empty())
                words = completions(vectors->vocabulary().words, qString(prefix).toLower().toStdString(), 6);
            for (const std::string& word : words) found << qString(word);
            return found;
        },
        [this](const QStringList& found) {
            words_.setStringList(found);
            if (found.isEmpty() || !field_->hasFocus()) return popup()->hide();
            const int left = field_->fontMetrics().horizontalAdvance(field_->text().left(wordStart()));
            complete(QRect(std::min(left, field_->width() / 2) + 8, 0, 240, field_->height()));
        });
}

void WordCompleter::accept(const QString& word) {
    const auto start = static_cast<int>(wordStart());
    field_->setSelection(start, field_->cursorPosition() - start);
    field_->insert(qString(asQueryWord(word.toStdString())));
}

}  // namespace lexiscope
