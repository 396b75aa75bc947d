#pragma once

#include <QDialog>
#include <QLineEdit>

#include "views/widgets/controls.h"

namespace lexiscope {

/// Offers the known published models with their sizes, and takes any other name or a folder.
class CheckpointDialog : public QDialog {
public:
    explicit CheckpointDialog(QWidget* parent);
    /// Returns the folder or Hugging Face source to import.
    std::string source() const;

private:
    QLineEdit* source_ = makeField("Model", "OWNER/NAME, or a folder");
};

}  // namespace lexiscope
