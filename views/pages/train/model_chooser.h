#pragma once

#include "core/api/family.h"
#include "views/widgets/chips.h"

namespace lexiscope {

/// Asks first what the user wants to train, and then offers the models for that, with a line on each.
class ModelChooser : public QObject {
public:
    /// With `tuning`, it offers only the models that fine-tune a base, and asks for no goal.
    ModelChooser(QObject* parent, bool tuning, const std::function<void(const std::string& model)>& onChosen);

    void showModel(const Family& family);

    Chips* const goal;
    QComboBox* const model;

private:
    bool tuning_;
};

}  // namespace lexiscope
