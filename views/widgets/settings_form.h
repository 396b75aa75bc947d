#pragma once

#include <QFormLayout>

#include "core/base/settings.h"
#include "views/widgets/controls.h"

namespace lexiscope {

/// A form with one row for each setting of a declaration; the advanced ones are folded away. It reports typed text
/// unchecked, so that Settings gives the same error messages as on the command line.
class SettingsForm : public QWidget {
public:
    using OnEdit = std::function<void(const std::string& name, const std::string& text)>;
    explicit SettingsForm(OnEdit onEdit);

    /// `declaration` must outlive the form.
    void setDeclaration(const Declaration& declaration);
    void setDeclaration(Declaration&& temporary) = delete;
    /// Shows the values, except in the field that has the focus.
    void setValues(const Json& values);
    /// Adds a row above the settings, which stays when the declaration changes.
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
