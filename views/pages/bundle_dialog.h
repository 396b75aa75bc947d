#pragma once

#include <QDialog>
#include <QPlainTextEdit>

#include "core/bundles/bundle.h"
#include "views/pages/session.h"
#include "views/widgets/controls.h"
#include "views/widgets/task.h"

namespace lexiscope {

/// Asks what to put in a bundle, and shows its size and any doubts about it before it is saved.
class BundleDialog : public QDialog {
public:
    /// The items of `chosen` are ticked, and its author and answers filled in.
    BundleDialog(QWidget* parent, Session& session, const BundleRequest& chosen, std::vector<Lesson> lessons);

    const BundleRequest& request() const { return request_; }

private:
    /// Makes a list of things to tick under a heading, which keeps `ticked` up to date.
    template <typename Item>
    QWidget* makeChecklist(const QString& name, std::vector<Item> items, std::vector<Item>& ticked,
                           std::string Item::*key, std::string Item::*label);
    void review();

    Path workspace_;
    BundleRequest request_;
    QLabel* size_ = makeLabel({}, "field", Wrap::Yes);
    QLabel* doubts_ = makeLabel({}, "warning", Wrap::Yes);
    QPushButton* save_;
    Task reviewing_{nullptr};
};

}  // namespace lexiscope
