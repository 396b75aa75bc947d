#pragma once

#include <QCompleter>
#include <QLineEdit>
#include <QStringListModel>

#include "views/pages/inquiry.h"
#include "views/widgets/task.h"

namespace lexiscope {

/// Completes the word at the cursor from the first run's vocabulary.
class WordCompleter : public QCompleter {
public:
    explicit WordCompleter(QLineEdit* field);
    void setInquiry(Inquiry inquiry) { inquiry_ = std::move(inquiry); }

private:
    qsizetype wordStart() const;
    void offer();
    void accept(const QString& word);

    QLineEdit* field_;
    Inquiry inquiry_;
    QStringListModel words_;
    Task task_{nullptr};
};

}  // namespace lexiscope
