#pragma once

#include <set>

#include "views/pages/words/inquiry.h"
#include "views/widgets/card.h"

namespace lexiscope {

/// What one tab of the Words page shows. Its inquiries have a run at least.
class WordsPanel : public QWidget {
    Q_OBJECT

public:
    virtual void ask(const Inquiry& inquiry) = 0;
    /// Commands that give what is on show.
    virtual std::vector<std::string> commands(const Inquiry& inquiry) const = 0;

    /// A box of numbers for one of the view's choices.
    QComboBox* comboFor(const std::string& key, const QString& name);

Q_SIGNALS:
    /// Changes to the view's choices; a null takes one away.
    void chosen(const Json& changes);
    void queryPicked(const std::string& query);
};

/// Offers the usual numbers and the current one. `pattern` has %1 for a number, and `zero` names 0.
void showNumbers(QComboBox* combo, std::set<size_t> usual, size_t current, const QString& pattern,
                 const QString& zero = {});

QStringList visibleTokens(const std::vector<std::string>& tokens);

}  // namespace lexiscope
