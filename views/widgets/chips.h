#pragma once

#include <QButtonGroup>

#include "views/widgets/controls.h"

namespace lexiscope {

/// A row of buttons of which one is chosen.
class Chips : public QWidget {
public:
    Chips(const QString& name, std::vector<Option> options, const std::function<void(const std::string&)>& onChosen);

    /// An unknown value selects the first option.
    void setCurrent(const std::string& value);
    std::string current() const { return options_.at(group_.checkedId()).value; }
    QAbstractButton* button(int index) const { return group_.button(index); }

private:
    std::vector<Option> options_;
    QButtonGroup group_;
};

}  // namespace lexiscope
