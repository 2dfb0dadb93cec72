(** Objects that meet the hypotheses of the statements. *)
From MTL Require Export Base.Sums.

(** Every point has the feature vector (1). *)
Ltac one_kernel_example :=
  exists 1%nat, (fun _ _ _ => 1); unfold unit_diagonal, gram, dot; simpl; intros; auto; lra.
