#pragma once

#include <QComboBox>
#include <set>

#include "views/pages/inquiry.h"
#include "views/widgets/settings_form.h"

namespace lexiscope {

/// The cards of one tab of a page.
class Panel : public QWidget {
    Q_OBJECT

public:
    virtual void ask(const Inquiry& inquiry) = 0;

    /// Returns a callback for a control, which sets the choice `key` to the control's value.
    std::function<void(const std::string&)> setterOf(const std::string& key);
    /// Makes a form whose settings are choices of the view.
    SettingsForm* makeForm();
    /// Makes a combo box that sets the numeric choice `key`. Fill it with showNumbers().
    QComboBox* comboFor(const std::string& key, const QString& name);

Q_SIGNALS:
    /// Carries a patch to the view's choices; a null value removes a choice.
    void chosen(const Json& changes);
    void queryPicked(const std::string& query);
};

/// Fills the box with the usual numbers and the current one. `pattern` has %1 for the number; `zero` is the label of 0.
void showNumbers(QComboBox* combo, std::set<size_t> usual, size_t current, const QString& pattern,
                 const QString& zero = {});

QStringList visibleTokens(const std::vector<std::string>& tokens);

}  // namespace lexiscope
