#pragma once

#include <QFormLayout>

#include "core/base/settings.h"
#include "views/widgets/controls.h"

namespace lexiscope {

/// A form with one row for each setting of a declaration; the advanced ones are folded away.
/// It reports what is typed as it stands: Settings checks it, with the same messages as on the command line.
class SettingsForm : public QWidget {
public:
    using OnEdit = std::function<void(const std::string& name, const std::string& text)>;
    explicit SettingsForm(OnEdit onEdit);

    /// `declaration` must outlive the form.
    void setDeclaration(const Declaration& declaration);
    /// The field being typed in is left alone.
    void setValues(const Json& values);
    /// Adds a row of the owner's, above the settings.
    void addFixedRow(const QString& label, QWidget* field);
    /// An empty label hides the row.
    void relabel(QWidget* field, const QString& label);

private:
    void applyFolding();

    OnEdit onEdit_;
    const Declaration* declaration_ = nullptr;
    QFormLayout* rows_ = new QFormLayout;
    int fixedRows_ = 0;
    QPushButton* more_ = makeButton("More settings", "link");
    std::vector<QWidget*> fields_;
};

}  // namespace lexiscope
