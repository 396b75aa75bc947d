#pragma once

#include <QDialog>
#include <QLineEdit>

#include "core/base/footprint.h"
#include "views/widgets/controls.h"
#include "views/widgets/task.h"

namespace lexiscope {

/// Offers the known published models, takes any other name or a folder, and says what the model needs. It asks the Hub
/// only about a name that is not listed, and only once the user presses the button.
class CheckpointDialog : public QDialog {
public:
    /// `initial` replaces the first known model as the source.
    CheckpointDialog(QWidget* parent, Path workspace, const QString& initial = {});
    /// Returns the folder or Hugging Face source to import.
    std::string source() const;
    /// Measures a model of unknown size instead of closing.
    void accept() override;

private:
    void sourceChanged();
    void measure();
    void showFootprint(const Footprint& footprint);

    Path workspace_;
    QLineEdit* source_ = makeField("Model", "OWNER/NAME, or a folder");
    QLabel* needs_ = makeLabel({}, "caption", Wrap::Yes);
    QPushButton* import_;
    bool mustAskHub_ = false;
    Task task_{nullptr};
};

}  // namespace lexiscope
