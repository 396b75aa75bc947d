#include "views/widgets/chips.h"

namespace lexiscope {

Chips::Chips(const QString& name, std::vector<Option> options, const std::function<void(const std::string&)>& onChosen)
    : options_(std::move(options)) {
    setAccessibleName(name);
    setLayout(makeFlow({}, 6));
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Preferred);
    for (const Option& option : options_) {
        QPushButton* chip = makeButton(option.label, "chip", [onChosen, value = option.value] { onChosen(value); });
        chip->setCheckable(true);
        group_.addButton(chip, layout()->count());
        layout()->addWidget(chip);
    }
    button(0)->setChecked(true);
}

void Chips::setCurrent(const std::string& value) {
    const auto found = std::ranges::find(options_, value, &Option::value);
    button(found == options_.end() ? 0 : static_cast<int>(found - options_.begin()))->setChecked(true);
}

}  // namespace lexiscope
